import type { ModelName } from '../common/protocol/forecasts.ts';
import type { Interval } from './intervals.ts';

export type Fold = { training: Interval[]; test: Interval[] };
export type Scheme = 'forward' | 'paper';

/** The last runs of gaps are tested in turn, each with only what came before it. */
export function forwardFolds(intervals: Interval[], splits = 3): Fold[] {
  const size = Math.floor(intervals.length / (splits + 1));
  return Array.from({ length: splits }, (_, split) => {
    const start = intervals.length - (splits - split) * size;
    return { training: intervals.slice(0, start), test: intervals.slice(start, start + size) };
  });
}

/** Five folds, dealt out in order of length so that each has short and long gaps. */
function stratifiedFolds(intervals: Interval[]): Fold[] {
  const seconds = ({ minutes }: Interval) => Math.round(minutes * 60);
  const ranked = intervals.toSorted((a, b) => seconds(a) - seconds(b));
  return [0, 1, 2, 3, 4].map((fold) => ({
    training: ranked.filter((_, rank) => rank % 5 !== fold),
    test: ranked.filter((_, rank) => rank % 5 === fold),
  }));
}

export function foldsOf(intervals: Interval[], scheme: Scheme, model: ModelName): Fold[] {
  if (scheme === 'forward') return forwardFolds(intervals);
  return model === 'lstm' ? forwardFolds(intervals, 2) : stratifiedFolds(intervals);
}
