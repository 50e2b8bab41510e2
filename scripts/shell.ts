import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '..');
export const isRootUser = process.getuid?.() === 0;

export function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a command with the project's tools on the path, and exits if it fails. */
export function run(command: string, args: string[], { env = {}, quietStdout = false } = {}): void {
  const PATH = `${join(root, 'node_modules', '.bin')}${delimiter}${process.env.PATH}`;
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    // npm reads the standard output of `prepare` as part of its own answer.
    stdio: ['inherit', quietStdout ? 2 : 'inherit', 'inherit'],
    env: { ...process.env, PATH, ...env },
    // npm and package tools are .cmd files there.
    shell: process.platform === 'win32' && !command.endsWith('.exe'),
  });
  if (error) stop(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export function hasCommand(command: string): boolean {
  return spawnSync(process.platform === 'win32' ? 'where' : 'which', [command]).status === 0;
}

export function installDebianPackages(packages: string[], purpose: string): void {
  if (!isRootUser || !hasCommand('apt-get')) {
    stop(`${purpose} needs system packages. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`);
  }
  console.error(`Installing ${packages.join(', ')} ...`);
  const options = { env: { DEBIAN_FRONTEND: 'noninteractive' }, quietStdout: true };
  run('apt-get', ['update', '-qq'], options);
  run('apt-get', ['install', '-y', '-qq', ...packages], options);
}
