import { DAY, MINUTE, weekdayOf, type Instant, type WallTime } from '../common/time.ts';

export type LoggedEvent = { at: Instant; wall: WallTime; location: string };

/** An event, and the minutes that passed until the next one. */
export type Interval = LoggedEvent & { minutes: number };

/** Entries closer than this belong to one occasion. */
const SAME_OCCASION_MINUTES = 15;

export function occasionsOf(events: LoggedEvent[]): LoggedEvent[] {
  const kept: LoggedEvent[] = [];
  for (const event of events.toSorted((a, b) => a.at - b.at)) {
    if (kept.length === 0 || event.at - kept.at(-1)!.at >= SAME_OCCASION_MINUTES * MINUTE) kept.push(event);
  }
  return kept;
}

/** Longer gaps than `maxGapMinutes` are breaks in logging, and are not learned. */
export function intervalsOf(occasions: LoggedEvent[], maxGapMinutes: number): Interval[] {
  return occasions
    .slice(0, -1)
    .map((event, index) => ({ ...event, minutes: (occasions[index + 1]!.at - event.at) / MINUTE }))
    .filter(({ minutes }) => minutes <= maxGapMinutes);
}

export const minuteOfDay = (wall: WallTime): number => (wall - Math.floor(wall / DAY) * DAY) / MINUTE;

const FOUR_BIN_STARTS = [0, 6, 12, 17];

export function timeBin(wall: WallTime, bins: 4 | 12): number {
  const hour = minuteOfDay(wall) / 60;
  return bins === 12 ? Math.floor(hour / 2) : FOUR_BIN_STARTS.findLastIndex((start) => hour >= start);
}

/** The paper's features: the time bin as a number, then weekday and location one-hot. */
export function featureEncoder(training: LoggedEvent[], bins: 4 | 12): (event: LoggedEvent) => number[] {
  const locations = [...new Set(training.map(({ location }) => location))];
  return ({ wall, location }) => {
    const weekday = weekdayOf(Math.floor(wall / DAY));
    const row = [timeBin(wall, bins)];
    for (let day = 0; day < 7; day++) row.push(Number(day === weekday));
    for (const known of locations) row.push(Number(known === location));
    return row;
  };
}
