import { MINUTE, type Instant } from '../common/time.ts';
import { dailyStage } from '../observations/daily.ts';
import type { Step } from '../rpc/feature.ts';
import type { Store } from '../store/store.ts';
import { isBehind } from '../study/changes.ts';
import { readSetting, writeSetting } from '../study/study.ts';
import { assessJob, hasAssessmentsDue } from './assessment.ts';
import { endCovers } from './caseloads.ts';
import { wakeContacts } from './contacts.ts';
import { regroup, requeueStale } from './ranking.ts';

const COMPUTED_SETTING = 'queue computed at';
const PER_PASS = 300;

/** When the queue was last known to be complete, so that a stopped engine never looks like a quiet day. */
export const computedAt = (store: Store): Instant | null => readSetting<Instant>(store, COMPUTED_SETTING) ?? null;

export const queueStep: Step = {
  name: 'queue',
  stage: 'refresh',
  async run({ store, clock, run }) {
    const hadWork = hasAssessmentsDue(store, clock()) || store.value('SELECT 1 FROM queue_stale LIMIT 1') !== undefined;
    // Half-added days would be taken for silence, and teach the risk model lapses that never happened.
    const dailyIsCurrent = !isBehind(store, dailyStage);
    const more = [
      dailyIsCurrent && hasAssessmentsDue(store, clock()) && (await run(assessJob, undefined)),
      wakeContacts(store, clock(), PER_PASS),
      endCovers(store, clock(), PER_PASS),
      requeueStale(store, PER_PASS),
    ];
    if (more.some(Boolean)) return 'more';
    const overdue = Math.abs(clock() - (computedAt(store) ?? -Infinity)) >= MINUTE;
    if (hadWork || overdue) regroup(store);
    if (overdue && dailyIsCurrent) writeSetting(store, COMPUTED_SETTING, clock());
    return undefined;
  },
};
