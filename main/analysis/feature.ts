import type { Feature } from '../rpc/feature.ts';

export const analysisFeature: Feature = {};
