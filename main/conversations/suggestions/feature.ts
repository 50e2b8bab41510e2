import type { Feature } from '../../rpc/feature.ts';
import { offerJob, peopleWithOffers } from './offer.ts';

export const offerFeature: Feature = {
  jobs: [offerJob],
  steps: [
    {
      name: 'offers',
      stage: 'decide',
      run: ({ store, run }) => (peopleWithOffers(store, 1).length > 0 ? run(offerJob, undefined) : undefined),
    },
  ],
};
