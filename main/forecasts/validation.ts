import { mean } from 'simple-statistics';
import type { ModelName } from '../common/protocol/forecasts.ts';
import type { Interval } from './intervals.ts';
import { MODELS, type FitSettings } from './models/index.ts';

export type Scheme = 'forward' | 'paper';
export type Fold = { training: Interval[]; test: Interval[] };

/** The last three quarters are tested in turn, each with only what came before it. */
function forwardFolds(intervals: Interval[]): Fold[] {
  const size = Math.floor(intervals.length / 4);
  return [3, 2, 1].map((fromEnd) => {
    const start = intervals.length - fromEnd * size;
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

export const foldsOf = (intervals: Interval[], scheme: Scheme): Fold[] =>
  (scheme === 'forward' ? forwardFolds : stratifiedFolds)(intervals);

/** The mean absolute error, averaged over folds, and the predictions for each fold's test intervals in turn. */
export function validate(
  model: ModelName,
  folds: Fold[],
  settings: FitSettings,
): { error: number; predictions: number[] } {
  const predicted = folds.map(({ training, test }) => test.map(MODELS[model](training, settings)));
  const errors = folds.map(({ test }, fold) =>
    mean(test.map(({ minutes }, index) => Math.abs(minutes - predicted[fold]![index]!))),
  );
  return { error: mean(errors), predictions: predicted.flat() };
}
