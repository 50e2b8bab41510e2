import { mean, quantile } from 'simple-statistics';
import { MODEL_LABELS, type ModelName } from '../../common/protocol/forecasts.ts';
import { defineJob } from '../../jobs/job.ts';
import { pointOf } from '../backtests.ts';
import type { Design } from '../models/features.ts';
import { backendFor } from '../networks/tensorflow.ts';
import { residualsOf } from '../charts/residuals.ts';
import { validate } from '../validation.ts';
import { loadLogs, type Source } from './sources.ts';

/** The rest see none of the paper's features, so there is nothing to take away from them. */
const ON_FEATURES = new Set<ModelName>(['linear', 'forest', 'boosting', 'ffnn', 'lstm']);

type Request = Source & { models: ModelName[]; bins: 4 | 12; tune: boolean };

/** The paper's results: both binnings with all features, then residuals and ablations at the chosen one. */
export const replicateJob = defineJob('forecasts.replicate', async (request: Request, environment) => {
  const { bins, seed, tune } = request;
  const models = [...new Set(request.models)];
  const { people, description, auto } = await loadLogs(request, environment);
  const fitCount = 2 * (models.length + models.filter((model) => ON_FEATURES.has(model)).length);
  let fitsDone = 0;

  async function run(model: ModelName, design: Design) {
    const progress = (done: number) =>
      environment.progress(`Fitting: ${MODEL_LABELS[model]}`, (fitsDone + done) / fitCount);
    const plan = { scheme: 'paper', design, seed, tune, trainingError: !design.without } as const;
    const results = await validate(model, people, plan, { ...auto, progress });
    fitsDone++;
    return { results, errors: results.map(({ error }) => error) };
  }

  const table = [];
  const ablations = [];
  const residuals: Partial<Record<ModelName, ReturnType<typeof residualsOf>>> = {};
  for (const model of models) {
    for (const binning of [4, 12] as const) {
      const { results, errors } = await run(model, { bins: binning });
      table.push({
        model,
        bins: binning,
        trainingError: mean(results.map(({ trainingError }) => trainingError!)),
        error: mean(errors),
        lowerQuartile: quantile(errors, 0.25),
        upperQuartile: quantile(errors, 0.75),
      });
      if (binning !== bins) continue;
      residuals[model] = residualsOf(
        results.map(({ tested, predicted }) => tested.map((gap, at) => pointOf(gap, predicted[at]!))),
      );
      if (!ON_FEATURES.has(model)) continue;
      const without = async (feature: Design['without']) => mean((await run(model, { bins, without: feature })).errors);
      ablations.push({
        model,
        error: mean(errors),
        withoutLocation: await without('location'),
        withoutWeekday: await without('weekday'),
      });
    }
  }
  return { ...description, bins, tuned: tune, backend: await backendFor(models), results: table, ablations, residuals };
});
