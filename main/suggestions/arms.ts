import { mean, median } from 'simple-statistics';
import type { Sample } from '../common/measures.ts';
import { isoDate, type Instant, type LocalTime } from '../common/time.ts';
import { countOf, keyFrom, sentenceCase } from '../common/words.ts';
import { known, type Food } from '../observations/samples.ts';

export const POOLS = ['activity', 'meal', 'snack'] as const;
export type Pool = (typeof POOLS)[number];

export type Evidence = { name: string; times: number; lastDate: string; minutes: number | null; kcal: number | null };

/** Something that this person already does. `prior` is how often, times how much it helps. */
export type Arm = { key: string; prior: number; text: string; evidence: Evidence };

/** For ranking only, where a workout has no energy of its own: about a brisk walk. */
const ASSUMED_KCAL_PER_MINUTE = 4;

type Occurrence = { at: Instant; name: string; minutes: number | null; kcal: number | null };

function evidenceByName(occurrences: Occurrence[], local: LocalTime): [key: string, Evidence][] {
  const typical = (values: (number | null)[]) => {
    const given = values.filter((value) => value !== null);
    return given.length > 0 ? Math.round(mean(given)) : null;
  };
  return Array.from(
    Map.groupBy(occurrences, ({ name }) => keyFrom(name)),
    ([key, group]) => [
      key,
      {
        name: group.at(-1)!.name.slice(0, 60),
        times: group.length,
        lastDate: isoDate(local.dayOf(group.at(-1)!.at)),
        minutes: typical(group.map(({ minutes }) => minutes)),
        kcal: typical(group.map(({ kcal }) => kcal)),
      },
    ],
  );
}

export function activityArms(workouts: Sample[], local: LocalTime): Arm[] {
  const occurrences = workouts
    .filter(({ label }) => label && label !== 'other')
    .map(({ start, label, values: [minutes, kcal] }) => ({
      at: start,
      name: label!,
      minutes: known(minutes),
      kcal: known(kcal) || null,
    }));
  return evidenceByName(occurrences, local).map(([key, evidence]) => {
    const minutes = Math.max(1, evidence.minutes ?? 1);
    return {
      key,
      evidence,
      prior: evidence.times * Math.max(1, evidence.kcal ?? minutes * ASSUMED_KCAL_PER_MINUTE),
      text: `${sentenceCase(evidence.name)} is one of your own activities: you logged it ${countOf(evidence.times, 'time')}, for about ${countOf(minutes, 'minute')}. Is there room for it today?`,
    };
  });
}

/** Only foods that are no heavier than the person's usual one are suggested, and never ones of unknown energy. */
export function foodArms(foods: Food[], pool: 'meal' | 'snack', local: LocalTime): Arm[] {
  const occurrences = foods
    .filter(({ name, meal, kcal }) => name && kcal !== null && (meal === 'snack') === (pool === 'snack'))
    .map(({ at, name, kcal }) => ({ at, name: name!, minutes: null, kcal }));
  if (occurrences.length === 0) return [];
  const usual = median(occurrences.map(({ kcal }) => kcal!));
  return evidenceByName(occurrences, local)
    .filter(([, { kcal }]) => kcal! <= Math.round(usual))
    .map(([key, evidence]) => ({
      key,
      evidence,
      prior: evidence.times * Math.max(usual - evidence.kcal!, usual / 10, 1),
      text: `${sentenceCase(evidence.name)} is one of your own ${pool}s: you logged it ${countOf(evidence.times, 'time')}. How about it again today?`,
    }));
}
