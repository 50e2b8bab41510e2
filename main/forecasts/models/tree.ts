import type { LoggedEvent } from '../intervals.ts';
import type { Features } from './features.ts';

const BINS = 12;
/** Splits that differ by less are tied, and the first wins, so rounding never decides. */
const TIE = 1 + 1e-9;

/** XGBoost's penalties on leaf values (`lambda`) and on each split (`gamma`). At zero, the tree is plain least squares. */
export type TreeSettings = { maxDepth: number; minLeaf: number; lambda: number; gamma: number };

/**
 * Grows regression trees on the paper's features. Events with the same features share a cell, splits come from
 * histograms, and no tree is kept: each leaf adds its value to the cells that reach it.
 */
export class TreeGrower {
  /** The cell of each training event, and of each event to predict. */
  readonly training: Int32Array;
  readonly asked: Int32Array;
  /** For the caller to fill before each tree: the rows in each cell, and the sum of their targets. */
  readonly weights: Float64Array;
  readonly sums: Float64Array;
  /** What the trees so far have added to each wanted cell. */
  readonly totals: Float64Array;
  readonly wanted: Uint8Array;
  /** Three levels for each cell: its time bin, and after the bins its two hot columns. */
  readonly #levels: Int32Array;
  readonly #members: Int32Array;
  readonly #levelWeights: Float64Array;
  readonly #levelSums: Float64Array;
  readonly #settings: TreeSettings;

  constructor({ compact, width }: Features, training: LoggedEvent[], asked: LoggedEvent[], settings: TreeSettings) {
    const cells = new Map<number, number>();
    const levels: number[] = [];
    const cellOf = (event: LoggedEvent) => {
      const [bin, weekday, location] = compact(event);
      const key = (bin << 16) | (weekday << 8) | location;
      if (!cells.has(key)) cells.set(key, levels.push(bin, BINS + weekday, BINS + location) / 3 - 1);
      return cells.get(key)!;
    };
    this.training = new Int32Array(training.map(cellOf));
    this.asked = new Int32Array(asked.map(cellOf));
    this.weights = new Float64Array(cells.size);
    this.sums = new Float64Array(cells.size);
    this.totals = new Float64Array(cells.size);
    this.wanted = new Uint8Array(cells.size);
    for (const cell of this.asked) this.wanted[cell] = 1;
    this.#levels = new Int32Array(levels);
    this.#members = new Int32Array(cells.size);
    this.#levelWeights = new Float64Array(BINS + width + 1);
    this.#levelSums = new Float64Array(BINS + width + 1);
    this.#settings = settings;
  }

  addTree(rate: number): void {
    let count = 0;
    let weight = 0;
    let sum = 0;
    for (let cell = 0; cell < this.weights.length; cell++) {
      if (this.weights[cell]! > 0 || this.wanted[cell]) this.#members[count++] = cell;
      weight += this.weights[cell]!;
      sum += this.sums[cell]!;
    }
    this.#grow(0, count, weight, sum, 0, rate);
  }

  #grow(from: number, to: number, weight: number, sum: number, depth: number, rate: number): void {
    const { maxDepth, minLeaf, lambda, gamma } = this.#settings;
    const members = this.#members;
    const levels = this.#levels;
    const levelWeights = this.#levelWeights;
    const levelSums = this.#levelSums;
    let bestScore = ((sum * sum) / (weight + lambda) + gamma) * TIE;
    let bestLevel = -1;
    let bestWeight = 0;
    let bestSum = 0;

    if (depth < maxDepth && to - from > 1) {
      for (let at = from; at < to; at++) {
        const cell = members[at]!;
        const cellWeight = this.weights[cell]!;
        const cellSum = this.sums[cell]!;
        for (let index = 3 * cell; index < 3 * cell + 3; index++) {
          levelWeights[levels[index]!]! += cellWeight;
          levelSums[levels[index]!]! += cellSum;
        }
      }
      let earlierWeight = 0;
      let earlierSum = 0;
      let earlierBin = 0;
      for (let level = 0; level < levelWeights.length; level++) {
        let leftWeight = levelWeights[level]!;
        if (leftWeight === 0) continue;
        let leftSum = levelSums[level]!;
        levelWeights[level] = levelSums[level] = 0;
        let split = level;
        // A time bin splits halfway back to the last one in use. A hot column splits off from all the others.
        if (level < BINS) {
          const binWeight = leftWeight;
          const binSum = leftSum;
          leftWeight = earlierWeight;
          leftSum = earlierSum;
          split = (earlierBin + level) >> 1;
          earlierWeight += binWeight;
          earlierSum += binSum;
          earlierBin = level;
        }
        const rightWeight = weight - leftWeight;
        if (leftWeight < minLeaf || rightWeight < minLeaf || level === levelWeights.length - 1) continue;
        const rightSum = sum - leftSum;
        const score = (leftSum * leftSum) / (leftWeight + lambda) + (rightSum * rightSum) / (rightWeight + lambda);
        if (score <= bestScore) continue;
        bestScore = score * TIE;
        bestLevel = split;
        bestWeight = leftWeight;
        bestSum = leftSum;
      }
    }
    if (bestLevel === -1) {
      const value = (rate * sum) / (weight + lambda);
      for (let at = from; at < to; at++) this.totals[members[at]!]! += value;
      return;
    }

    let middle = from;
    let wantedLeft = 0;
    let wantedRight = 0;
    for (let at = from; at < to; at++) {
      const cell = members[at]!;
      const goesLeft =
        bestLevel < BINS
          ? levels[3 * cell]! <= bestLevel
          : levels[3 * cell + 1] === bestLevel || levels[3 * cell + 2] === bestLevel;
      if (goesLeft) {
        members[at] = members[middle]!;
        members[middle++] = cell;
        wantedLeft |= this.wanted[cell]!;
      } else wantedRight |= this.wanted[cell]!;
    }
    // A branch that nobody asks about is never grown.
    if (wantedLeft) this.#grow(from, middle, bestWeight, bestSum, depth + 1, rate);
    if (wantedRight) this.#grow(middle, to, weight - bestWeight, sum - bestSum, depth + 1, rate);
  }
}
