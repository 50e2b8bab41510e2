import { TOTAL_FIGURES } from '../common/measures.ts';
import { DAY, FIRST_DAY, LAST_DAY, type Day } from '../common/time.ts';
import { defineJob, type JobEnvironment } from '../jobs/job.ts';
import type { Store } from '../store/store.ts';
import { catchUp, type Stage } from '../study/changes.ts';
import type { Person } from '../study/people.ts';
import { setFirstEntryDay } from '../study/phases.ts';
import { entriesOf, firstEntryAt } from '../trackers/entries.ts';
import { dailyValues, FIGURE_RULES, sumOfKnown, type DailyValue } from './figures.ts';
import { sampledDays } from './packs.ts';
import { foodsOf, samplesOf } from './samples.ts';

export const dailyStage: Stage = { name: 'daily' };

/** Years of samples are merged a stretch at a time, which bounds memory. */
const DAYS_PER_STRETCH = 60;

function figuresFromSamples(store: Store, { id, local }: Person, fromDay: Day, onStretch: () => void): DailyValue[] {
  const values: DailyValue[] = [];
  for (const [measure, days] of sampledDays(store, id, (fromDay - 2) * DAY)) {
    const rules = FIGURE_RULES[measure];
    if (!rules) continue;
    // A UTC day reaches into the local days on either side of it.
    const stretches = new Set(
      days.flatMap(({ utcDay }) => [utcDay - 1, utcDay + 2].map((day) => Math.floor(day / DAYS_PER_STRETCH))),
    );
    for (const stretch of stretches) {
      onStretch();
      const [first, next] = [Math.max(fromDay, stretch * DAYS_PER_STRETCH), (stretch + 1) * DAYS_PER_STRETCH];
      if (first >= next) continue;
      const samples = samplesOf(store, id, measure, {
        from: local.instantOf(first - 1),
        to: local.instantOf(next + 1),
      });
      values.push(
        ...rules.flatMap((rule) => dailyValues(samples, local, rule)).filter(({ day }) => day >= first && day < next),
      );
    }
  }
  return values;
}

function figuresFromLogs(store: Store, { id, local }: Person, fromDay: Day): DailyValue[] {
  const range = { from: (fromDay - 1) * DAY };
  const entries = entriesOf(store, id, range);
  const foods = foodsOf(store, id, range, entries).map(({ at, kcal }) => ({ start: at, end: at, kcal: kcal ?? NaN }));
  return [
    ...dailyValues(
      entries.map(({ at }) => ({ start: at, end: at })),
      local,
      { figure: 'entries', value: (items) => items.length },
    ),
    ...dailyValues(foods, local, { figure: 'food_kcal', value: (items) => sumOfKnown(items.map(({ kcal }) => kcal)) }),
  ].filter(({ day }) => day >= fromDay);
}

/** Replaces the named figures from `fromDay` on, and leaves those of other stages. */
export function replaceDaily(
  store: Store,
  participantId: number,
  figures: string[],
  fromDay: Day,
  values: DailyValue[],
): void {
  const sql = 'DELETE FROM daily WHERE participant_id = ? AND day >= ? AND +figure IN (SELECT value FROM json_each(?))';
  store.run(sql, participantId, fromDay, JSON.stringify(figures));
  for (const { day, figure, value, observedHours } of values) {
    store.run('INSERT INTO daily VALUES (?, ?, ?, ?, ?)', participantId, day, figure, value, observedHours);
  }
}

/** Brings daily figures up to date for a bounded number of people. */
export function refreshDaily({ store, progress }: JobEnvironment): 'more' | undefined {
  const report = () => progress('Adding up each day');
  return catchUp(store, dailyStage, (person, fromDay) => {
    report();
    const values = [...figuresFromSamples(store, person, fromDay, report), ...figuresFromLogs(store, person, fromDay)];
    const firstEntry = firstEntryAt(store, person.id, person.startsAt ?? -Infinity);
    return () => {
      replaceDaily(store, person.id, Object.keys(TOTAL_FIGURES), fromDay, values);
      store.run(
        'UPDATE participants SET last_data_day = (SELECT max(day) FROM daily WHERE participant_id = :id) WHERE id = :id',
        { id: person.id },
      );
      setFirstEntryDay(store, person, firstEntry === undefined ? null : person.local.dayOf(firstEntry));
    };
  });
}

export function refreshAllDaily(environment: JobEnvironment): void {
  while (refreshDaily(environment));
}

export const dailyJob = defineJob('daily.refresh', (_: void, environment) => refreshDaily(environment));

/** In day order. A day with no row has no data, which is not zero. */
export function dailyOf(store: Store, participantId: number, fromDay = FIRST_DAY, toDay = LAST_DAY): DailyValue[] {
  return store.all<DailyValue>(
    'SELECT day, figure, value, observed_hours AS observedHours FROM daily WHERE participant_id = ? AND day >= ? AND day < ? ORDER BY day',
    participantId,
    fromDay,
    toDay,
  );
}
