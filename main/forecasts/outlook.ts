import { MINUTE, type Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';
import type { Person } from '../study/people.ts';

export type Outlook = {
  /** The model beat the person's own baseline on later, unseen events. Only then may it drive nudges. */
  fitForNudging: boolean;
  /** The latest event. It names the forecast, so that a rule can act once on each. */
  afterAt: Instant;
  /** The median time of the next event, given none up to now. It moves later as time passes. */
  medianAt: Instant;
  /** The 80% interval. */
  earliestAt: Instant;
  latestAt: Instant;
  chanceInNextHour: number;
};

/** When someone's next event is expected. Undefined with too little data, or during a break in logging. */
export function outlookOf(store: Store, person: Pick<Person, 'id'>, now: Instant): Outlook | undefined {
  const row = store.get<{ afterAt: Instant; minutes: number; fit: number }>(
    `SELECT after_at AS afterAt, minutes, error < baseline_error AS fit FROM forecasts JOIN personal_models USING (participant_id)
     WHERE participant_id = ? ORDER BY after_at DESC LIMIT 1`,
    person.id,
  );
  if (!row) return undefined;
  const medianAt = row.afterAt + row.minutes * MINUTE;
  if (medianAt < now) return undefined;
  const chanceInNextHour = Math.min(1, (30 * MINUTE) / (medianAt - now));
  return {
    fitForNudging: row.fit === 1,
    afterAt: row.afterAt,
    medianAt,
    earliestAt: now,
    latestAt: 2 * medianAt - now,
    chanceInNextHour,
  };
}
