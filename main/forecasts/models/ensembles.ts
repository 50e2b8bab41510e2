import { mean } from 'simple-statistics';
import { randomFromSeed } from '../../common/random.ts';
import { gapsOf } from '../intervals.ts';
import { featuresFor } from './features.ts';
import { oneByOne } from './model.ts';
import { TreeGrower } from './tree.ts';

const FOREST = { trees: 100, maxDepth: Infinity, minLeaf: 1, lambda: 0, gamma: 0 };

/** The average of trees that are each grown on a bootstrap sample. */
export const forest = oneByOne(
  [FOREST, { ...FOREST, trees: 200, minLeaf: 3 }, { ...FOREST, trees: 300, maxDepth: 3, minLeaf: 5 }],
  ({ training, asked, design, settings, seed }) => {
    const grower = new TreeGrower(featuresFor(training, design), training, asked, settings);
    const { weights, sums, training: cells } = grower;
    const targets = new Float64Array(gapsOf(training));
    const random = randomFromSeed(seed);
    for (let tree = 0; tree < settings.trees; tree++) {
      weights.fill(0);
      sums.fill(0);
      for (let draw = 0; draw < targets.length; draw++) {
        const row = Math.floor(random() * targets.length);
        weights[cells[row]!]!++;
        sums[cells[row]!]! += targets[row]!;
      }
      grower.addTree(1 / settings.trees);
    }
    return Array.from(grower.asked, (cell) => grower.totals[cell]!);
  },
);

const BOOSTING = { trees: 100, rate: 0.05, maxDepth: 3, minLeaf: 1, lambda: 1, gamma: 0 };

/** XGBoost's objective on squared error, where a row's gradient is its residual and its hessian is one. */
export const boosting = oneByOne(
  [BOOSTING, { ...BOOSTING, maxDepth: 2, lambda: 5 }, { ...BOOSTING, trees: 30, lambda: 10, gamma: 10_000 }],
  ({ training, asked, design, settings }) => {
    const grower = new TreeGrower(featuresFor(training, design), training, asked, settings);
    const { weights, sums, totals } = grower;
    const base = mean(gapsOf(training));
    const targets = new Float64Array(sums.length);
    for (const [row, cell] of grower.training.entries()) {
      weights[cell]!++;
      targets[cell]! += training[row]!.minutes - base;
    }
    grower.wanted.fill(1);
    for (let tree = 0; tree < settings.trees; tree++) {
      for (let cell = 0; cell < sums.length; cell++) sums[cell] = targets[cell]! - weights[cell]! * totals[cell]!;
      grower.addTree(settings.rate);
    }
    return Array.from(grower.asked, (cell) => base + totals[cell]!);
  },
);
