import { DAY, weekdayOf, type WallTime } from '../../common/time.ts';
import { minuteOfDay, type LoggedEvent } from '../intervals.ts';

/** Which of the paper's features a model sees. An ablation zeroes the columns, so that a network starts from the same draws. */
export type Design = { bins: 4 | 12; without?: 'location' | 'weekday' };

const FOUR_BIN_STARTS = [0, 6, 12, 17];
/** Rarer locations are treated as unknown. */
const MOST_LOCATIONS = 50;

function timeBin(wall: WallTime, bins: 4 | 12): number {
  const hour = minuteOfDay(wall) / 60;
  return bins === 12 ? Math.floor(hour / 2) : FOUR_BIN_STARTS.findLastIndex((start) => hour >= start);
}

/** The time bin as a number, then weekday and location one-hot. */
export function featuresFor(training: LoggedEvent[], { bins, without }: Design) {
  const commonest = [...Map.groupBy(training, ({ location }) => location)]
    .toSorted(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_LOCATIONS);
  const locations = new Map(commonest.map(([location], index) => [location, index]));
  const width = 8 + locations.size;

  /** The time bin, and the columns that are hot for weekday and location. Column `width` stands for none. */
  const compact = ({ wall, location }: LoggedEvent): [number, number, number] => [
    timeBin(wall, bins),
    without === 'weekday' ? width : 1 + weekdayOf(Math.floor(wall / DAY)),
    without === 'location' ? width : 8 + (locations.get(location) ?? locations.size),
  ];

  function row(event: LoggedEvent): number[] {
    const [bin, weekday, location] = compact(event);
    const values = [bin];
    for (let column = 1; column < width; column++) values.push(Number(column === weekday || column === location));
    return values;
  }
  return { width, compact, row };
}

export type Features = ReturnType<typeof featuresFor>;
