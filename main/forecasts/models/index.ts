import { mean, median } from 'simple-statistics';
import type { ModelName } from '../../common/protocol/forecasts.ts';
import type { Random } from '../../common/random.ts';
import { featureEncoder, type Interval, type LoggedEvent } from '../intervals.ts';
import { fitForest } from './forest.ts';
import { fitLinear } from './linear.ts';

export type FitSettings = { bins: 4 | 12; random: Random };
/** The minutes from an event until the next. */
export type Predict = (event: LoggedEvent) => number;
type Fit = (training: Interval[], settings: FitSettings) => Predict;

const gapsOf = (training: Interval[]) => training.map(({ minutes }) => minutes);

const constant =
  (summary: (values: number[]) => number): Fit =>
  (training) => {
    const value = summary(gapsOf(training));
    return () => value;
  };

const onFeatures =
  (fit: typeof fitForest): Fit =>
  (training, { bins, random }) => {
    const encode = featureEncoder(training, bins);
    const predict = fit(training.map(encode), gapsOf(training), random);
    return (event) => predict(encode(event));
  };

export const MODELS: Record<ModelName, Fit> = {
  mean: constant(mean),
  median: constant(median),
  linear: onFeatures(fitLinear),
  forest: onFeatures(fitForest),
};
