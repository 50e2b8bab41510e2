appId: org.kairos.console
productName: Kairos
icon: dist/icon.png
directories:
  output: release
files:
  - dist/**
  - main/store/migrations/**
  - resources/{foods,templates,trackers}/**
  - '!**/*.map'
# The native modules use N-API, so one binary serves Node and Electron.
npmRebuild: false
asarUnpack:
  - '**/*.node'
  - '**/@tensorflow/tfjs-node/{deps,lib}/**'
# Otherwise any program could run code as Kairos, and so read its keychain entries.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  resetAdHocDarwinSignature: true
mac:
  category: public.app-category.medical
  target: dmg
win:
  target: nsis
linux:
  category: Science
  executableName: kairos-desktop
  maintainer: The Kairos maintainers
  target: [deb, tar.gz]
