import { taskRunner } from '../jobs/worker-side.ts';
import { exportJob } from './exports.ts';
import { JOBS } from './features.ts';

export default taskRunner([...JOBS, exportJob]);
