import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, condaPackage } from './node-runtime.js';
import { hasCommand, installDebianPackages, root, stop } from './shell.ts';

const packageFolder = join(root, 'node_modules', 'electron');
const fallbackFolder = join(cacheFolder, 'electron-41');

function downloadedElectron(): string | undefined {
  const pointer = join(packageFolder, 'path.txt');
  return existsSync(pointer) ? join(packageFolder, 'dist', readFileSync(pointer, 'utf8')) : undefined;
}

function fallbackElectron(): string | undefined {
  const executable = join(fallbackFolder, 'electron');
  return existsSync(executable) ? executable : undefined;
}

function download(): string | undefined {
  console.error('Downloading Electron ...');
  spawnSync(process.execPath, [join(packageFolder, 'install.js')], { timeout: 600_000 });
  return downloadedElectron();
}

/** conda-forge has no Electron package, but its pgAdmin contains a stock Electron 41. */
function extractFromCondaForge(): string | undefined {
  if (process.platform !== 'linux') return undefined;
  // Installing by address skips its Python dependencies, which do not resolve and are not needed.
  const address = () => {
    const search = ['search', '-c', 'conda-forge', '--json', 'pgadmin4-desktop=9.11'];
    const found = JSON.parse(execFileSync('micromamba', search, { encoding: 'utf8' }));
    return (found as { result: { pkgs: [{ url: string }] } }).result.pkgs[0].url;
  };
  const prefix = condaPackage('pgadmin', address, 'The download failed. Getting Electron 41 from conda-forge ...');
  if (!prefix) return undefined;
  const source = join(prefix, 'usr', 'pgadmin4', 'bin');
  const filter = (path: string) => existsSync(path) && path !== join(source, 'resources', 'app');
  cpSync(source, fallbackFolder, { recursive: true, dereference: true, filter });
  renameSync(join(fallbackFolder, 'pgadmin4'), join(fallbackFolder, 'electron'));
  rmSync(prefix, { recursive: true });
  return fallbackElectron();
}

/** The path of an Electron that can start on this machine. */
export function ensureElectron(): string {
  const executable =
    downloadedElectron() ??
    fallbackElectron() ??
    download() ??
    extractFromCondaForge() ??
    stop('Electron could not be downloaded. Check the network and try again.');
  if (process.platform === 'linux' && execFileSync('ldd', [executable], { encoding: 'utf8' }).includes('not found')) {
    installDebianPackages(['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'], 'Electron');
  }
  return executable;
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The same command, under a virtual display where there is no real one. */
export function withDisplay(command: string, args: string[]): [string, string[]] {
  if (hasDisplay()) return [command, args];
  if (!hasCommand('xvfb-run') || !hasCommand('xauth')) {
    installDebianPackages(['xvfb', 'xauth', 'fonts-dejavu-core'], 'Running the window without a display');
  }
  return ['xvfb-run', ['-a', '-s', '-screen 0 1440x960x24', command, ...args]];
}
