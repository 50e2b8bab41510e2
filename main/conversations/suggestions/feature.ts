import type { Feature } from '../../rpc/feature.ts';

export const offerFeature: Feature = {};
