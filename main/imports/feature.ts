import type { Feature } from '../rpc/feature.ts';
import { importJob, sweepJob, undoJob } from './jobs.ts';
import { abandonedImports } from './ledger.ts';
import { mappingJob } from './mapping/preview.ts';
import { matchJob } from './matching.ts';
import { rosterJob } from './roster/job.ts';

export const importsFeature: Feature = {
  jobs: [importJob, undoJob, sweepJob, matchJob, mappingJob, rosterJob],
  steps: [
    {
      name: 'abandoned imports',
      stage: 'refresh',
      run: ({ store, run }) => (abandonedImports(store).length > 0 ? run(sweepJob, undefined) : undefined),
    },
  ],
};
