import type { Feature } from '../rpc/feature.ts';
import { demoJob } from './demo.ts';

export const simulationFeature: Feature = { jobs: [demoJob] };
