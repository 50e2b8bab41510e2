import type { Feature } from '../rpc/feature.ts';
import { bulkJob } from './bulk.ts';
import { deliverPractice, deliverTexts } from './delivery.ts';
import { messagesTable } from './queries.ts';

export const nudgesFeature: Feature = {
  jobs: [bulkJob],
  steps: [
    { name: 'practice outbox', stage: 'send', run: ({ store, clock }) => deliverPractice(store, clock()) },
    { name: 'texts', stage: 'send', run: deliverTexts },
  ],
  tables: [messagesTable],
};
