import type { Cleaning } from '../../common/protocol/forecasts.ts';
import { DAY, MINUTE } from '../../common/time.ts';
import { intervalsOf, occasionsOf, type Interval, type LoggedEvent } from '../intervals.ts';

export type Log = { participant: string; events: LoggedEvent[]; withdrew?: boolean };

export type Rules = {
  maxGapMinutes: number;
  minIntervals: number;
  /** Someone whose log spans fewer calendar days left early. */
  minDays: number;
  /** Leaves out entries with no location, as the paper did. Otherwise "unknown" is a location of its own. */
  requireLocation: boolean;
};

const dayOf = ({ wall }: LoggedEvent) => Math.floor(wall / DAY);

/** Applies the rules, and counts each exclusion. `stayed` includes those with too little data, who may still share. */
export function clean(logs: Log[], unreadable: number, rules: Rules) {
  const counts: Cleaning = {
    entries: unreadable,
    missing: unreadable,
    doubleTaps: 0,
    sameOccasion: 0,
    breaks: 0,
    leftEarly: 0,
    tooLittleData: 0,
  };
  const stayed: { key: string; intervals: Interval[] }[] = [];
  for (const { participant, events, withdrew } of logs) {
    const whole = events.filter(({ location }) => location || !rules.requireLocation).toSorted((a, b) => a.at - b.at);
    const occasions = occasionsOf(whole);
    const intervals = intervalsOf(occasions, rules.maxGapMinutes);
    const kept = new Set(occasions);
    const doubleTaps = whole.filter((event, at) => !kept.has(event) && event.at - whole[at - 1]!.at < MINUTE).length;
    counts.entries += events.length;
    counts.missing += events.length - whole.length;
    counts.doubleTaps += doubleTaps;
    counts.sameOccasion += whole.length - occasions.length - doubleTaps;
    counts.breaks += Math.max(0, occasions.length - 1) - intervals.length;

    const days = whole.length > 0 ? dayOf(whole.at(-1)!) - dayOf(whole[0]!) + 1 : 0;
    if (withdrew || days < rules.minDays) counts.leftEarly++;
    else stayed.push({ key: participant, intervals });
  }
  const people = stayed.filter(({ intervals }) => intervals.length >= rules.minIntervals);
  counts.tooLittleData = stayed.length - people.length;
  return { counts, stayed, people };
}
