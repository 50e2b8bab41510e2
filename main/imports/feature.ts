import type { Feature } from '../rpc/feature.ts';
import { importJob, sweepJob, undoJob } from './jobs.ts';
import { abandonedImports } from './ledger.ts';
import { rosterJob } from './roster/job.ts';

export const importsFeature: Feature = {
  jobs: [importJob, undoJob, sweepJob, rosterJob],
  steps: [
    {
      name: 'abandoned imports',
      stage: 'refresh',
      run: ({ store, run }) => (abandonedImports(store).length > 0 ? run(sweepJob, undefined) : undefined),
    },
  ],
};
