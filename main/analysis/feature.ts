import type { Feature } from '../rpc/feature.ts';
import * as jobs from './jobs.ts';

export const analysisFeature: Feature = { jobs: Object.values(jobs) };
