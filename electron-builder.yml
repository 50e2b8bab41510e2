appId: org.kairos.console
productName: Kairos
directories:
  output: release
files:
  - dist/**
  - main/store/migrations/**
  - resources/**
# The native modules use N-API, so one binary serves Node and Electron.
npmRebuild: false
asarUnpack:
  - '**/*.node'
  - '**/@tensorflow/tfjs-node/{deps,lib}/**'
linux:
  category: Science
  executableName: kairos-desktop
  target: dir
