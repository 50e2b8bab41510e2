import { TOTAL_FIGURES, type DailyFigure, type Measure } from '../common/measures.ts';
import { DAY, FIRST_DAY, LAST_DAY, MINUTE, type Day } from '../common/time.ts';
import { defineJob, type JobEnvironment } from '../jobs/job.ts';
import type { Store } from '../store/store.ts';
import { catchUp, type Stage } from '../study/changes.ts';
import type { Person } from '../study/people.ts';
import { setFirstEntryDay } from '../study/phases.ts';
import { entriesOf, firstEntryAt } from '../trackers/entries.ts';
import { zeroDays } from '../trackers/records.ts';
import { settledFigures } from './expiry.ts';
import { dailyValues, FIGURE_RULES, sumOfKnown, type DailyValue } from './figures.ts';
import { dayRanges, packsOf, sampledDays, strideOf, type SampledDay } from './packs.ts';
import { foodsOf, samplesOf } from './samples.ts';
import { flagSilentStreams, hasSilentStream } from './streams.ts';

export const dailyStage: Stage = { name: 'daily' };

/** Sensors give too many readings to unpack for a count, so their figure is the minutes that have any. */
const SENSOR_FIGURES: Partial<Record<Measure, DailyFigure>> = {
  location: 'location_minutes',
  motion: 'motion_minutes',
};

function sensedMinutes(
  store: Store,
  { id, local }: Person,
  measure: Measure,
  days: SampledDay[],
  onStep: () => void,
): DailyValue[] {
  const stride = strideOf(measure);
  const minutesByDay = new Map<Day, Uint8Array>();
  for (const { utcDay } of days) {
    onStep();
    for (const { numbers } of packsOf(store, id, measure, { from: utcDay * DAY, to: (utcDay + 1) * DAY })) {
      for (let at = 0; at < numbers.length; at += stride) {
        const wall = local.wallTime(numbers[at]!);
        const day = Math.floor(wall / DAY);
        if (!minutesByDay.has(day)) minutesByDay.set(day, new Uint8Array(DAY / MINUTE));
        minutesByDay.get(day)![Math.floor((wall - day * DAY) / MINUTE)] = 1;
      }
    }
  }
  return Array.from(minutesByDay, ([day, seen]) => {
    const minutes = [...seen.keys()].filter((minute) => seen[minute]);
    const observedHours = new Set(minutes.map((minute) => Math.floor(minute / 60))).size;
    return { day, figure: SENSOR_FIGURES[measure]!, value: minutes.length, observedHours };
  });
}

/** Years of samples are merged a range at a time, which bounds memory. */
function mergedFigures(
  store: Store,
  { id, local }: Person,
  measure: Measure,
  days: SampledDay[],
  onStep: () => void,
): DailyValue[] {
  return dayRanges(days).flatMap(({ first, next }, index, ranges) => {
    onStep();
    // A UTC day reaches into the local days on either side of it.
    const samples = samplesOf(store, id, measure, { from: (first - 1) * DAY, to: (next + 1) * DAY });
    return (FIGURE_RULES[measure] ?? [])
      .flatMap((rule) => dailyValues(samples, local, rule))
      .filter(({ day }) => (index === 0 || day >= first) && (index === ranges.length - 1 || day < next));
  });
}

function figuresFromLogs(store: Store, { id, local }: Person, fromDay: Day): DailyValue[] {
  const range = { from: (fromDay - 1) * DAY };
  const entries = entriesOf(store, id, range);
  const foods = foodsOf(store, id, range, entries).map(({ at, offset, kcal }) => ({
    start: at,
    end: at,
    offset,
    kcal: kcal ?? NaN,
  }));
  const loggedDays = new Set(entries.map(({ at }) => local.dayOf(at)));
  const emptyDays = new Set(zeroDays(store, id).map(({ day }) => day)).difference(loggedDays);
  return [
    ...Array.from(emptyDays, (day): DailyValue => ({ day, figure: 'entries', value: 0, observedHours: 24 })),
    ...dailyValues(
      entries.map(({ at }) => ({ start: at, end: at })),
      local,
      { figure: 'entries', value: (items) => items.length },
    ),
    ...dailyValues(foods, local, { figure: 'food_kcal', value: (items) => sumOfKnown(items.map(({ kcal }) => kcal)) }),
  ].filter(({ day }) => day >= fromDay);
}

/** Replaces the named figures from `fromDay` on, and leaves those of other stages and those whose positions have expired. */
export function replaceDaily(
  store: Store,
  participantId: number,
  figures: string[],
  fromDay: Day,
  values: DailyValue[],
): void {
  const settled = settledFigures(store, participantId, fromDay);
  const sql = 'DELETE FROM daily WHERE participant_id = ? AND day >= ? AND +figure IN (SELECT value FROM json_each(?))';
  store.run(sql, participantId, fromDay, JSON.stringify(figures));
  for (const { day, figure, value, observedHours } of values.concat(settled)) {
    store.run('INSERT OR REPLACE INTO daily VALUES (?, ?, ?, ?, ?)', participantId, day, figure, value, observedHours);
  }
}

/** Brings daily figures up to date for a bounded number of people. */
export function refreshDaily({ store, progress, now }: JobEnvironment): 'more' | undefined {
  const report = () => progress('Adding up each day');
  return catchUp(store, dailyStage, (person, fromDay) => {
    report();
    const sampled = [...sampledDays(store, person.id, (fromDay - 2) * DAY)];
    const values = sampled
      .flatMap(([measure, days]) =>
        (SENSOR_FIGURES[measure] ? sensedMinutes : mergedFigures)(store, person, measure, days, report),
      )
      .filter(({ day }) => day >= fromDay)
      .concat(figuresFromLogs(store, person, fromDay));
    const firstEntry = firstEntryAt(store, person.id, person.startsAt ?? -Infinity);
    return () => {
      replaceDaily(store, person.id, Object.keys(TOTAL_FIGURES), fromDay, values);
      store.run(
        'UPDATE participants SET last_data_day = (SELECT max(day) FROM daily WHERE participant_id = :id) WHERE id = :id',
        { id: person.id },
      );
      if (sampled.length > 0 || hasSilentStream(store, person.id)) flagSilentStreams(store, person.id, now);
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
