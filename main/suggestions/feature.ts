import type { Feature } from '../rpc/feature.ts';
import { drawJob, hasDrawsDue } from './draw.ts';

export const suggestionsFeature: Feature = {
  jobs: [drawJob],
  steps: [
    {
      name: 'suggestions',
      stage: 'refresh',
      run: ({ store, clock, run }) => (hasDrawsDue(store, clock()) ? run(drawJob, undefined) : undefined),
    },
  ],
};
