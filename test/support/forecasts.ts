import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { drawInteger, seededRandom } from '../../main/common/random.ts';
import { DAY, MINUTE } from '../../main/common/time.ts';
import { intervalsOf, occasionsOf } from '../../main/forecasts/intervals.ts';
import { EPOCHS_PER_CHECK, PATIENCE } from '../../main/forecasts/networks/descent.ts';
import { lstm } from '../../main/forecasts/networks/lstm.ts';
import { sharedPath } from './scratch.ts';

const FIRST_DAY = Date.parse('2024-01-01');

/** The minutes of one day's events, for each kind of simulated person. */
export const HABITS = {
  routine: (random) => [480, 780, 960, 1140].map((minute) => minute + drawInteger(random, -30, 30)),
  anyWakingHour: (random) => Array.from({ length: drawInteger(random, 2, 6) }, () => drawInteger(random, 420, 1380)),
  anyHour: (random) => Array.from({ length: drawInteger(random, 2, 6) }, () => drawInteger(random, 0, 1439)),
};

export function simulatedEvents(seed, days, habit = HABITS.routine) {
  const random = seededRandom(seed);
  return Array.from({ length: days }).flatMap((_, day) =>
    habit(random).map((minute) => {
      const at = FIRST_DAY + day * DAY + minute * MINUTE;
      return { at, wall: at, location: ['home', 'work', 'other'][drawInteger(random, 0, 2)] };
    }),
  );
}

export const gapsBetween = (events) => intervalsOf(occasionsOf(events), 1440);

/** One person's network in `tf.layers`, from the same examples and first weights, stopped early by the same rule. */
export async function fitWithLayers(tf, network, settings, { width, start, training, heldOut, asked, minutesOf }) {
  const { layers, regularizers, sequential } = createRequire(import.meta.url)('@tensorflow/tfjs-layers');
  const { units, penalty, learningRate, epochs, finalEpochs } = settings;
  const kernelRegularizer = regularizers.l2({ l2: penalty / training.targets.length });
  const dense = (options) => layers.dense({ kernelRegularizer, activation: 'relu', ...options });
  const dropout = layers.dropout({ rate: settings.dropout });
  const recurrent = {
    recurrentRegularizer: kernelRegularizer,
    recurrentActivation: 'sigmoid',
    recurrentInitializer: 'zeros',
  };
  const hidden =
    network === lstm
      ? [layers.lstm({ units, inputShape: [4, width], kernelRegularizer, ...recurrent }), dropout]
      : [dense({ units, inputShape: [width] }), dropout, dense({ units: units / 2 })];
  const model = sequential({ layers: [...hidden, dense({ units: 1, activation: 'linear' })] });
  model.setWeights(model.weights.map(({ shape }, index) => tf.tensor(start[index], shape)));

  const tensorsOf = ({ inputs, targets }, from = 0, to = Infinity) => {
    const windows = inputs
      .slice(from, to)
      .map((window) => window.map((row) => (row.length > 0 ? row : Array(width).fill(0))));
    return [
      tf.tensor(network === lstm ? windows : windows.flat()),
      tf.tensor(targets.slice(from, to).map((target) => [target])),
    ];
  };
  const fit = (rows, count) =>
    model.fit(...rows, { epochs: count, batchSize: rows[0].shape[0], shuffle: false, verbose: 0, yieldEvery: 'never' });
  const [watched, rest] = [tensorsOf(training, 0, heldOut), tensorsOf(training, heldOut)];

  model.compile({ optimizer: tf.train.adam(learningRate), loss: 'meanSquaredError' });
  let best = { loss: Infinity, weights: [] };
  for (let epoch = 0, misses = 0; epoch < epochs && misses < PATIENCE; epoch += EPOCHS_PER_CHECK) {
    await fit(rest, EPOCHS_PER_CHECK);
    const [loss] = tf.losses.meanSquaredError(watched[1], model.predict(watched[0])).dataSync();
    misses = loss < best.loss ? 0 : misses + 1;
    if (misses === 0) best = { loss, weights: model.getWeights().map((weight) => tf.clone(weight)) };
  }
  model.setWeights(best.weights);
  model.compile({ optimizer: tf.train.adam(learningRate / 2), loss: 'meanSquaredError' });
  await fit(tensorsOf(training), finalEpochs);
  return Array.from(model.predict(tensorsOf(asked)[0]).dataSync(), minutesOf);
}

/** The public logs' tasks, each with its reference figures and the options that select it. */
export function referenceTasks() {
  const { results } = JSON.parse(readFileSync(sharedPath('data/events/expected.json'), 'utf8'));
  return Object.entries(results).map(([name, expected]) => {
    const [file, label] = name.split(':');
    return { name, expected, path: sharedPath('data/events', file), label: label === 'all' ? undefined : label };
  });
}
