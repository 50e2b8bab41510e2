import type { Feature } from '../../rpc/feature.ts';
import { runSurveys } from './surveys.ts';

export const trackingFeature: Feature = { steps: [{ name: 'surveys', stage: 'decide', run: runSurveys }] };
