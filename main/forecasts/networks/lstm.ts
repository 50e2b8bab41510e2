import type { Tensor } from '@tensorflow/tfjs-core';
import { extent } from 'simple-statistics';
import { bias, dense, type Network } from './network.ts';

const SETTINGS = { units: 8, dropout: 0.1, learningRate: 0.05, epochs: 60, finalEpochs: 20, penalty: 0.01 };

/** One LSTM layer over the latest four events, scaled from 0 to 1, with dropout on its last output. */
export const lstm: Network = {
  candidates: [SETTINGS, { ...SETTINGS, units: 4, dropout: 0.2, penalty: 0.03 }],
  window: (moment) => [moment.previous?.previous?.previous, moment.previous?.previous, moment.previous, moment],
  scaleOf(values) {
    const [lowest, highest] = extent(values);
    return { centre: lowest, spread: highest - lowest };
  },
  parameters: (width, units) => [
    { rows: width, columns: 4 * units },
    { rows: units, columns: 4 * units },
    // The forget gate starts open.
    { rows: 1, columns: 4 * units, start: (column) => Number(Math.floor(column / units) === 1) },
    { rows: units, columns: 1 },
    bias(1),
  ],
  forward(tf, [kernel, recurrent, gateBias, outputKernel, outputBias], inputs, dropout) {
    const [people, rows] = inputs[0]!.shape;
    // Side by side, the input, the last output and a one for the bias need a single product.
    const gateWeights = tf.concat([kernel!, recurrent!, gateBias!], 1);
    const ones = tf.ones([people!, rows!, 1]);
    let hidden: Tensor = tf.zeros([people!, rows!, recurrent!.shape[1]!]);
    let memory: Tensor | undefined;
    for (const input of inputs) {
      const gates = tf.matMul(tf.concat([input, hidden, ones], 2), gateWeights);
      const [write, forget, candidate, read] = tf.split(gates, 4, 2);
      const written = tf.mul(tf.sigmoid(write!), tf.tanh(candidate!));
      memory = memory ? tf.add(written, tf.mul(tf.sigmoid(forget!), memory)) : written;
      hidden = tf.mul(tf.sigmoid(read!), tf.tanh(memory));
    }
    return dense(tf, dropout(hidden), outputKernel!, outputBias!);
  },
};
