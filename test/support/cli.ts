import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import './config.ts';
import { projectRoot } from './scratch.ts';

export const cliPath = join(projectRoot, 'bin', 'kairos.js');

/** Runs the built command. It rejects, with `stderr` and `code`, where the command fails. */
export const kairos = (args, env = {}) =>
  promisify(execFile)(process.execPath, [cliPath, ...args], { env: { ...process.env, ...env }, maxBuffer: 2 ** 30 });

export const kairosJson = async (args, env = {}) => JSON.parse((await kairos([...args, '--json'], env)).stdout);
