import type { AutoSettings } from '../auto/backtest.ts';
import type { Interval } from '../intervals.ts';
import type { Design } from './features.ts';

/** One fit: learn from `training`, then give the minutes to the next event for the start of each gap in `asked`. */
export type Task<Settings = unknown> = {
  training: Interval[];
  asked: Interval[];
  design: Design;
  settings: Settings;
  seed: number;
};

export type FitContext = AutoSettings & {
  /** Told the share of the tasks that is done. It throws once the work is cancelled. */
  progress: (fraction: number) => void;
};

export type Model<Settings = unknown> = {
  /** The settings that tuning chooses among. The first is used without it. */
  candidates: readonly Settings[];
  /** Many tasks come at once so that networks can share a batch. No answer depends on another task. */
  predict(tasks: Task<Settings>[], context: FitContext): number[][] | Promise<number[][]>;
};

export const oneByOne = <Settings>(
  candidates: readonly Settings[],
  predict: (task: Task<Settings>, context: FitContext) => number[],
): Model<Settings> => ({
  candidates,
  predict: (tasks, context) =>
    tasks.map((task, index) => {
      context.progress(index / tasks.length);
      return predict(task, context);
    }),
});
