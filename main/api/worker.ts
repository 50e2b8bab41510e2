import { flushCompileCache } from 'node:module';
import { taskRunner } from '../jobs/worker-side.ts';
import { EXPORT_JOBS } from './exports.ts';
import { JOBS } from './features.ts';

// Workers are ended abruptly, and would otherwise compile all this again at every start.
flushCompileCache();

export default taskRunner([...JOBS, ...EXPORT_JOBS]);
