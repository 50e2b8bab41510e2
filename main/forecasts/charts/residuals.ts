import { MINUTE } from '../../common/time.ts';
import type { Point } from '../backtests.ts';

const POINTS_DRAWN = 600;
const ON_TIME_MINUTES = 30;

/** A residual is actual minus predicted, so a positive one means that the forecast was early. */
export function residualsOf(people: Point[][]) {
  const all = people.flat();
  const hours = Array.from({ length: 24 }, () => ({ count: 0, sum: 0 }));
  const timing = { early: 0, late: 0, onTime: 0, toleranceMinutes: ON_TIME_MINUTES };
  for (const [, clock, actual, predicted] of all) {
    const residual = actual - predicted;
    const hour = hours[Math.floor(clock / 60)]!;
    hour.count++;
    hour.sum += residual;
    timing[Math.abs(residual) <= ON_TIME_MINUTES ? 'onTime' : residual > 0 ? 'early' : 'late']++;
  }
  const stride = Math.ceil(all.length / POINTS_DRAWN);
  return {
    people: people.length,
    count: all.length,
    points: all
      .filter((_, index) => index % stride === 0)
      .map(([start, , actual, predicted]) => ({ at: start * MINUTE, actual, predicted, residual: actual - predicted })),
    byHour: hours.map(({ count, sum }, hour) => ({ hour, count, residual: count > 0 ? sum / count : null })),
    timing,
  };
}
