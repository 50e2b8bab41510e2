import type { Model } from '../models/model.ts';
import { trainTogether } from './descent.ts';
import { examplesOf } from './examples.ts';
import type { Network, NetworkSettings } from './network.ts';
import { tensorFlow } from './tensorflow.ts';

/** Counted with the padding. Larger batches fall out of the processor's cache. */
const ROWS_PER_BATCH = 8000;

/** Trains tasks of the same settings and of similar size together, so that little of a batch is padding. */
export const batched = (network: Network): Model<NetworkSettings> => ({
  candidates: network.candidates,
  async predict(tasks, { progress }) {
    const tf = await tensorFlow();
    const answers = new Map<unknown, number[]>();
    for (const [settings, alike] of Map.groupBy(tasks, (task) => task.settings)) {
      const waiting = alike.toSorted((a, b) => b.training.length - a.training.length);
      while (waiting.length > 0) {
        const batch = waiting.splice(0, Math.ceil(ROWS_PER_BATCH / waiting[0]!.training.length));
        const people = batch.map((task) => examplesOf(network, task));
        const results = trainTogether(tf, network, settings, people, () => progress(answers.size / tasks.length));
        for (const [index, task] of batch.entries()) answers.set(task, results[index]!);
      }
    }
    return tasks.map((task) => answers.get(task)!);
  },
});
