import { expect, test } from 'vitest';
import { MODELS } from '../../main/forecasts/models/index.ts';
import { examplesOf } from '../../main/forecasts/networks/examples.ts';
import { feedForward } from '../../main/forecasts/networks/feed-forward.ts';
import { lstm } from '../../main/forecasts/networks/lstm.ts';
import { tensorFlow } from '../../main/forecasts/networks/tensorflow.ts';
import { context, expectNoHindsight, largestGap, taskOf } from '../support/forecast-tasks.ts';
import { fitWithLayers } from '../support/forecasts.ts';

test.for([
  ['ffnn', feedForward],
  ['lstm', lstm],
])('a batched %s matches tf.layers, whoever shares its batch', async ([name, network]) => {
  // tf.layers leaves a recurrent layer's regularisers out of its loss.
  const penalty = network === lstm ? 0 : 1;
  const settings = { ...network.candidates[0], penalty, epochs: 30, finalEpochs: 10 };
  const [task, plain] = [taskOf(1, 12, settings), taskOf(1, 12, { ...settings, dropout: 0 })];
  const wider = taskOf(2, 25, settings);
  wider.training[0].location = 'a fourth place';
  const [alone, withoutDropout] = await MODELS[name].predict([task, plain], context);
  const [, together] = await MODELS[name].predict([wider, task, taskOf(3, 6, settings)], context);
  const layered = await fitWithLayers(await tensorFlow(), network, plain.settings, examplesOf(network, plain));

  expect(largestGap(alone, together)).toBeLessThan(0.05);
  expect(largestGap(withoutDropout, layered)).toBeLessThan(0.5);
  expect(largestGap(alone, withoutDropout)).toBeGreaterThan(1);
});

test('changing later events never changes a network’s earlier forecast', () =>
  expectNoHindsight(['ffnn', 'lstm'], { runs: 3, tolerance: 0.01 }));
