import type { Feature } from '../rpc/feature.ts';

export const stewardshipFeature: Feature = {};
