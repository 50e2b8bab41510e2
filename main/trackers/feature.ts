import type { Feature } from '../rpc/feature.ts';
import { evaluateJob, extractJob } from './jobs.ts';
import { entriesTable, entryChangesTable, promptsTable, zeroDaysTable } from './tables.ts';

export const trackersFeature: Feature = {
  jobs: [extractJob, evaluateJob],
  tables: [entriesTable, entryChangesTable, promptsTable, zeroDaysTable],
};
