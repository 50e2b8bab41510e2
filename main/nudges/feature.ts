import type { Feature } from '../rpc/feature.ts';
import { bulkJob } from './bulk.ts';
import { deliverPractice, deliverTexts, expireMessages } from './delivery.ts';
import { deliverDirect } from './direct.ts';
import { pollStatuses, reconcile, withdraw } from './follow-up.ts';
import { messagesTable } from './queries.ts';
import { noticeChanges, runRules } from './rules/visit.ts';

export const nudgesFeature: Feature = {
  jobs: [bulkJob],
  steps: [
    { name: 'unanswered sends', stage: 'receive', run: reconcile },
    { name: 'delivery reports', stage: 'receive', run: pollStatuses },
    { name: 'changes for rules', stage: 'decide', run: ({ store }) => noticeChanges(store) },
    { name: 'rules', stage: 'decide', run: ({ store, clock }) => runRules(store, clock()) },
    { name: 'expiry', stage: 'send', run: ({ store, clock }) => expireMessages(store, clock()) },
    { name: 'withdrawals', stage: 'send', run: (environment) => withdraw(environment, environment.store) },
    { name: 'texts to staff', stage: 'send', run: deliverDirect },
    { name: 'practice outbox', stage: 'send', run: ({ store, clock }) => deliverPractice(store, clock()) },
    { name: 'texts', stage: 'send', run: deliverTexts },
  ],
  tables: [messagesTable],
};
