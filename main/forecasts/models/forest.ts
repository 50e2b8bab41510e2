import type { Random } from '../../common/random.ts';

const TREES = 100;
const LEAF = -1;

/** All trees in flat arrays. A split's children are adjacent, and a leaf keeps its value in `threshold`. */
type Nodes = { feature: number[]; threshold: number[]; left: number[] };

/**
 * Bagged regression trees, grown in full on squared error. Features must be small whole numbers,
 * so that each split comes from a histogram and nothing is sorted.
 */
export function fitForest(rows: number[][], targets: number[], random: Random): (row: number[]) => number {
  const [count, width] = [rows.length, rows[0]!.length];
  const columns = Array.from({ length: width }, (_, feature) => Uint8Array.from(rows, (row) => row[feature]!));
  const levels = columns.map((column) => column.reduce((highest, value) => Math.max(highest, value), 0) + 1);
  const weights = new Float64Array(count);
  const members = new Int32Array(count);
  const levelWeights = new Float64Array(256);
  const levelSums = new Float64Array(256);
  const nodes: Nodes = { feature: [], threshold: [], left: [] };

  function addNode(): number {
    nodes.feature.push(LEAF);
    nodes.left.push(0);
    return nodes.threshold.push(0) - 1;
  }

  function grow(node: number, from: number, to: number): void {
    let [weight, sum] = [0, 0];
    for (let at = from; at < to; at++) {
      weight += weights[members[at]!]!;
      sum += weights[members[at]!]! * targets[members[at]!]!;
    }
    let [bestScore, bestFeature, bestThreshold] = [-1, LEAF, sum / weight];
    // Starting at a random feature settles ties fairly.
    const firstFeature = Math.floor(random() * width);
    for (let step = 0; step < width && to - from > 1; step++) {
      const feature = (firstFeature + step) % width;
      const column = columns[feature]!;
      for (let level = 0; level < levels[feature]!; level++) levelWeights[level] = levelSums[level] = 0;
      for (let at = from; at < to; at++) {
        const member = members[at]!;
        levelWeights[column[member]!]! += weights[member]!;
        levelSums[column[member]!]! += weights[member]! * targets[member]!;
      }
      for (let level = 0, previous = -1, leftWeight = 0, leftSum = 0; level < levels[feature]!; level++) {
        if (levelWeights[level] === 0) continue;
        const score = previous === -1 ? -1 : leftSum ** 2 / leftWeight + (sum - leftSum) ** 2 / (weight - leftWeight);
        if (score > bestScore) [bestScore, bestFeature, bestThreshold] = [score, feature, (previous + level) / 2];
        leftWeight += levelWeights[level]!;
        leftSum += levelSums[level]!;
        previous = level;
      }
    }
    nodes.feature[node] = bestFeature;
    nodes.threshold[node] = bestThreshold;
    if (bestFeature === LEAF) return;

    let middle = from;
    for (let at = from; at < to; at++) {
      const member = members[at]!;
      if (columns[bestFeature]![member]! > bestThreshold) continue;
      members[at] = members[middle]!;
      members[middle++] = member;
    }
    const left = (nodes.left[node] = addNode());
    addNode();
    grow(left, from, middle);
    grow(left + 1, middle, to);
  }

  const roots = Array.from({ length: TREES }, () => {
    weights.fill(0);
    for (let draw = 0; draw < count; draw++) weights[Math.floor(random() * count)]!++;
    let drawn = 0;
    for (let row = 0; row < count; row++) if (weights[row]! > 0) members[drawn++] = row;
    const root = addNode();
    grow(root, 0, drawn);
    return root;
  });

  return (row) => {
    let total = 0;
    for (let node of roots) {
      while (nodes.feature[node] !== LEAF)
        node = nodes.left[node]! + Number(row[nodes.feature[node]!]! > nodes.threshold[node]!);
      total += nodes.threshold[node]!;
    }
    return total / TREES;
  };
}
