// Plain JavaScript, because it has to start on a Node that is too old for the rest.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kairos');

export function nodeIsRecentEnough() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  return major > 22 || (major === 22 && minor >= 18);
}

/**
 * Installs a conda-forge package into the user's cache, once.
 * @param {string} name The folder in the cache.
 * @param {() => string} spec
 * @param {string} announcement
 * @returns {string | undefined} Its folder, unless micromamba is missing or fails.
 */
export function condaPackage(name, spec, announcement) {
  const prefix = join(cacheFolder, name);
  const finished = join(prefix, '.finished');
  if (existsSync(finished)) return prefix;
  if (spawnSync('micromamba', ['--version']).status !== 0) return undefined;
  console.error(announcement);
  mkdirSync(cacheFolder, { recursive: true });
  const install = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', spec()];
  if (spawnSync('micromamba', install, { stdio: ['ignore', 2, 2] }).status !== 0) return undefined;
  writeFileSync(finished, '');
  return prefix;
}

/** Runs this same command again on Node 24, and exits as it does. */
export function rerunOnRecentNode() {
  const prefix = condaPackage(
    'node-24',
    () => 'nodejs=24',
    `Node ${process.versions.node} is too old for Kairos. Getting Node 24 into ${cacheFolder} ...`,
  );
  if (!prefix) {
    console.error(
      `Kairos needs Node 22.18 or later, and this is ${process.versions.node}. Install it from nodejs.org.`,
    );
    process.exit(1);
  }
  const node = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  const child = spawn(node, process.argv.slice(1), { stdio: 'inherit', env });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
