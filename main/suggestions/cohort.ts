import { DAY, type Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';
import { currentProtocol } from '../study/protocols.ts';
import { readSetting, writeSetting } from '../study/study.ts';
import type { Play } from './policies/policy.ts';
import { cohortWeights, FIRST_WEIGHTS } from './policies/thompson.ts';

const SETTING = 'cohort weights';
/** A few weights need no more, and the cost then does not grow with the cohort. */
const LATEST_ANSWERS = 20_000;

type Fitted = { at: Instant; weights: number[] };

function sharesAnswers(store: Store): boolean {
  const { policy, learnFromCohort } = currentProtocol(store).suggestions;
  return policy === 'thompson' && learnFromCohort;
}

/** Where each person's sampler starts. */
export const startingWeights = (store: Store): number[] =>
  (sharesAnswers(store) && readSetting<Fitted>(store, SETTING)?.weights) || FIRST_WEIGHTS;

/** At most once a day. */
export function refitCohort(store: Store, now: Instant): void {
  if (!sharesAnswers(store) || Math.abs(now - (readSetting<Fitted>(store, SETTING)?.at ?? -Infinity)) < DAY) return;
  const rows = store.all<{ id: number; arm: string; play: string; followed: number }>(
    `SELECT participant_id AS id, pool || arm AS arm, play, reward AS followed FROM suggestions
     WHERE reward IS NOT NULL AND play IS NOT NULL ORDER BY suggestions.id DESC LIMIT ?`,
    LATEST_ANSWERS,
  );
  const responses = rows.map(({ play, ...row }) => ({ ...row, features: (JSON.parse(play) as Play).features, age: 0 }));
  writeSetting(store, SETTING, {
    at: now,
    weights: cohortWeights(Map.groupBy(responses, ({ id }) => id).values()),
  } satisfies Fitted);
}
