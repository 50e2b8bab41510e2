import { mean, standardDeviation } from 'simple-statistics';
import { bias, dense, type Network } from './network.ts';

const SETTINGS = { units: 32, dropout: 0.1, learningRate: 0.02, epochs: 40, finalEpochs: 20, penalty: 1 };

/** Two ReLU layers, the second half as wide, on standardised features. Dropout follows the first. */
export const feedForward: Network = {
  candidates: [SETTINGS, { ...SETTINGS, units: 16, dropout: 0.3, penalty: 3 }],
  window: (moment) => [moment],
  scaleOf: (values) => ({ centre: mean(values), spread: standardDeviation(values) }),
  parameters: (width, units) => [
    { rows: width, columns: units },
    bias(units),
    { rows: units, columns: units / 2 },
    bias(units / 2),
    { rows: units / 2, columns: 1 },
    bias(1),
  ],
  forward(tf, [kernel1, bias1, kernel2, bias2, kernel3, bias3], [input], dropout) {
    const first = dropout(tf.relu(dense(tf, input!, kernel1!, bias1!)));
    return dense(tf, tf.relu(dense(tf, first, kernel2!, bias2!)), kernel3!, bias3!);
  },
};
