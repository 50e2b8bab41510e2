import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { cacheFolder, condaPackage } from './node-runtime.js';
import { hasCommand, root } from './shell.ts';

const packageFolder = join(root, 'node_modules', '@tensorflow', 'tfjs-node');
const BINDING = join('lib', 'napi-v8', 'tfjs_binding.node');
const binding = join(packageFolder, BINDING);

/** Runs `attempt` unless it has failed on this machine before. */
function unlessFailedBefore(name: string, attempt: () => void): void {
  const failure = join(cacheFolder, `tensorflow-${name}.failed`);
  if (existsSync(binding) || existsSync(failure)) return;
  try {
    attempt();
  } catch (error) {
    console.error(String(error));
  }
  if (existsSync(binding)) return;
  console.error(`The TensorFlow ${name} failed. To try again, delete ${failure}.`);
  mkdirSync(cacheFolder, { recursive: true });
  writeFileSync(failure, '');
}

/** The package's installer rewrites its own files, which may be shared with other checkouts, so it runs in a copy. */
function download(): void {
  console.error('Downloading TensorFlow ...');
  const copy = `${packageFolder}-download`;
  try {
    cpSync(packageFolder, copy, { recursive: true });
    const PATH = [join(copy, 'node_modules', '.bin'), join(root, 'node_modules', '.bin'), process.env.PATH];
    const env = { ...process.env, PATH: PATH.join(delimiter) };
    spawnSync(process.execPath, [join('scripts', 'install.js')], { cwd: copy, env, timeout: 600_000 });
    if (!existsSync(join(copy, BINDING))) return;
    cpSync(join(copy, 'deps'), join(packageFolder, 'deps'), { recursive: true, verbatimSymlinks: true });
    cpSync(join(copy, 'lib'), join(packageFolder, 'lib'), { recursive: true, dereference: true });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

function buildOnCondaForge(): void {
  const prefix = condaPackage('libtensorflow', () => 'libtensorflow=*=cpu*', 'Getting TensorFlow from conda-forge ...');
  if (!prefix) return;
  const unfinished = `${binding}.part`;
  mkdirSync(dirname(binding), { recursive: true });
  const flags = ['-O2', '-std=c++17', '-shared', '-fPIC', '-DNAPI_VERSION=8', '-DNODE_GYP_MODULE_NAME=tfjs_binding'];
  const headers = [join(dirname(process.execPath), '..', 'include', 'node'), join(prefix, 'include')];
  const libraries = [`-L${prefix}/lib`, '-ltensorflow', '-ltensorflow_framework', `-Wl,-rpath,${prefix}/lib`];
  const sources = ['binding/tfjs_backend.cc', 'binding/tfjs_binding.cc'];
  const command = [...flags, ...headers.map((folder) => `-I${folder}`), ...sources, ...libraries, '-o', unfinished];
  if (spawnSync('g++', command, { cwd: packageFolder }).status === 0) renameSync(unfinished, binding);
}

/** Gets native TensorFlow where it can. Without it the networks run on WASM, so this never fails the set-up. */
export function attemptNativeTensorFlow(): void {
  if (!existsSync(packageFolder) || existsSync(binding)) return;
  if (!existsSync(join(cacheFolder, 'libtensorflow', '.finished'))) unlessFailedBefore('download', download);
  if (process.platform === 'linux' && hasCommand('g++') && hasCommand('micromamba'))
    unlessFailedBefore('build', buildOnCondaForge);
}
