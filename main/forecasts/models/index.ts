import { mean, median } from 'simple-statistics';
import type { ModelName } from '../../common/protocol/forecasts.ts';
import { forecastGaps } from '../auto/backtest.ts';
import { rangeOf } from '../auto/distribution.ts';
import { gapsOf } from '../intervals.ts';
import { batched } from '../networks/batches.ts';
import { feedForward } from '../networks/feed-forward.ts';
import { lstm } from '../networks/lstm.ts';
import { boosting, forest } from './ensembles.ts';
import { featuresFor } from './features.ts';
import { fitLinear } from './linear.ts';
import { oneByOne, type Model } from './model.ts';

const constant = (summary: (values: number[]) => number) =>
  oneByOne([null], ({ training, asked }) => {
    const value = summary(gapsOf(training));
    return asked.map(() => value);
  });

export const MODELS: Record<ModelName, Model> = {
  mean: constant(mean),
  median: constant(median),
  linear: oneByOne([null], ({ training, asked, design }) => {
    const { row } = featuresFor(training, design);
    return asked.map(row).map(fitLinear(training.map(row), gapsOf(training)));
  }),
  forest,
  boosting,
  ffnn: batched(feedForward),
  lstm: batched(lstm),
  auto: oneByOne([null], ({ training, asked }, context) =>
    forecastGaps(training, asked, context).map((distribution) => rangeOf(distribution).median),
  ),
};
