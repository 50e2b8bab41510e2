import { randomFromSeed, shuffled } from '../../common/random.ts';
import { gapsOf, type Interval } from '../intervals.ts';
import { featuresFor } from '../models/features.ts';
import type { Task } from '../models/model.ts';
import type { Network, NetworkSettings } from './network.ts';

/** For each row, the scaled features of each event in its window. */
export type Rows = { inputs: number[][][]; targets: number[] };

/** One task as a network sees it. Scales come from its training gaps alone, and draws from its own seed. */
export function examplesOf(network: Network, { training, asked, design, settings, seed }: Task<NetworkSettings>) {
  const { row, width } = featuresFor(training, design);
  const scaleOf = (values: number[]) => {
    const { centre, spread } = network.scaleOf(values);
    return { centre, spread: spread || 1 };
  };
  const raw = training.map(row);
  const scales = Array.from({ length: width }, (_, column) => scaleOf(raw.map((values) => values[column]!)));
  const target = scaleOf(gapsOf(training));
  const scaled = (value: number, column: number) => (value - scales[column]!.centre) / scales[column]!.spread;
  const rowsOf = (gaps: Interval[]): Rows => ({
    inputs: gaps.map((gap) => network.window(gap).map((event) => (event ? row(event).map(scaled) : []))),
    targets: gaps.map(({ minutes }) => (minutes - target.centre) / target.spread),
  });

  const random = randomFromSeed(seed);
  const dealt = shuffled(random, training);
  const start = network.parameters(width, settings.units).map(({ rows, columns, start: given }) => {
    const values = new Float32Array(rows * columns);
    const limit = Math.sqrt(6 / (rows + columns));
    for (let at = 0; at < values.length; at++) values[at] = given ? given(at) : (2 * random() - 1) * limit;
    return values;
  });
  return {
    width,
    start,
    random,
    training: rowsOf(dealt),
    /** So many of the first training rows are set aside to decide when to stop. */
    heldOut: Math.ceil(training.length / 7),
    asked: rowsOf(asked),
    minutesOf: (output: number) => target.centre + output * target.spread,
  };
}

export type Examples = ReturnType<typeof examplesOf>;
