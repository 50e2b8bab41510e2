import type { Feature } from '../rpc/feature.ts';

export const conversationFeature: Feature = {};
