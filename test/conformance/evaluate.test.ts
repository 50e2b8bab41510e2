import { expect, test } from 'vitest';
import { kairosJson } from '../support/cli.ts';
import { referenceTasks } from '../support/forecasts.ts';

const tasks = referenceTasks();
const DESIGNS = { cv5_4bins: ['paper', '4'], cv5_12bins: ['paper', '12'], forward_12bins: ['forward', '12'] };
const REFERENCE_NAMES = { forest: 'rf', boosting: 'xgb', ffnn: 'mlp' };

const evaluate = ({ path, label }, options, env = {}) =>
  kairosJson(['evaluate', path, ...options, ...(label ? ['--label', label] : [])], env);

test.for(tasks.flatMap((task) => Object.keys(DESIGNS).map((design) => [task.name, design, task])))(
  '%s, %s matches the reference',
  async ([, design, task]) => {
    const [scheme, bins] = DESIGNS[design];
    const models = 'mean,median,linear,forest,boosting,ffnn';
    const { participants, intervals, mae } = await evaluate(task, [
      '--scheme',
      scheme,
      '--bins',
      bins,
      '--models',
      models,
    ]);

    const { expected } = task;
    expect({ participants, intervals }).toEqual({ participants: expected.participants, intervals: expected.intervals });
    for (const model of ['mean', 'median', 'linear'])
      expect(Math.abs(mae[model] / expected.mae[design][model] - 1), model).toBeLessThan(0.001);
    for (const [model, name] of Object.entries(REFERENCE_NAMES))
      expect(mae[model] / expected.mae[design][name], model).toBeLessThan(1.05);
  },
);

test('forward in time, auto beats the best paper model on all events and holds its own on snacks', async () => {
  const results = [];
  for (const task of tasks) {
    const result = await evaluate(task, ['--models', 'auto']);
    const reference = task.expected.mae.forward_12bins;
    if (task.label) expect(result.mae.auto / reference.median, task.name).toBeLessThan(1.03);
    else results.push({ ...result, reference });
  }
  const total = (valueOf) => results.reduce((sum, result) => sum + result.participants * valueOf(result), 0);
  const overPeople = (valueOf) => total(valueOf) / total(() => 1);
  const best = Math.min(
    ...['linear', 'rf', 'xgb', 'mlp'].map((name) => overPeople(({ reference }) => reference[name])),
  );
  const [error, coverage] = [overPeople(({ mae }) => mae.auto), overPeople((result) => result.coverage)];
  console.log(`auto ${error.toFixed(1)} minutes, best paper model ${best.toFixed(1)}, coverage ${coverage.toFixed(3)}`);
  expect(error / best).toBeLessThan(0.85);
  expect(coverage).toBeGreaterThan(0.75);
  expect(coverage).toBeLessThan(0.85);
});

test('every model is evaluated by default, and the networks run on WASM too', async () => {
  const task = tasks.find(({ name }) => name === 'cgmacros.csv:all');
  const { mae, backend } = await evaluate(task, [], { KAIROS_TENSORFLOW: 'wasm' });
  expect(backend).toBe('wasm');
  expect(Object.keys(mae)).toEqual(['mean', 'median', 'linear', 'forest', 'boosting', 'ffnn', 'lstm', 'auto']);
  expect(mae.ffnn / task.expected.mae.forward_12bins.mlp).toBeLessThan(1.05);
});
