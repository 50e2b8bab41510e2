import type { Feature } from '../../rpc/feature.ts';
import { compareJob } from './compare.ts';

export const policyFeature: Feature = { jobs: [compareJob] };
