import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOUR } from '../common/time.ts';
import { mergeSamples } from './merge.ts';

const SOURCES = ['Watch', 'iPhone', 'App', 'App (minutes)', 'App (daily total)', 'App (meal totals)', 'App (sessions)'];
const anySample = fc
  .record({
    source: fc.constantFrom(...SOURCES),
    hour: fc.nat(4),
    hours: fc.constantFrom(0, 1, 3, 24),
    value: fc.integer({ min: 0, max: 4 }),
    label: fc.constantFrom(undefined, 'egg'),
  })
  .map(({ source, hour, hours, value, label }) => ({
    source,
    label,
    start: hour * HOUR,
    end: (hour + hours) * HOUR,
    values: [value],
  }));
const anyFile = fc.array(anySample, { maxLength: 8 });

const totalOf = (measure, files) =>
  mergeSamples(
    measure,
    files.flatMap((samples, file) => samples.map((sample) => ({ ...sample, measure, file: String(file) }))),
  ).reduce((sum, { values }) => sum + values[0], 0);

test.for(['steps', 'food', 'workout', 'sleep', 'heart_rate'])(
  '%s: the order and repetition of files change no total',
  async (measure) => {
    await fc.assert(
      fc.property(anyFile, anyFile, anyFile, (a, b, c) => {
        expect(totalOf(measure, [c, b.toReversed(), a, c, b])).toBeCloseTo(totalOf(measure, [a, b, c]), 9);
      }),
      { numRuns: 1000 },
    );
  },
);

test('a serving that was edited between two exports counts once', () => {
  const serving = (label, kcal) => ({ source: 'App (servings)', start: HOUR, end: HOUR, values: [kcal], label });
  const [early, late] = [
    [serving('Egg', 70), serving('Tea', 5)],
    [serving('Egg', 140), serving('Toast', 90)],
  ];
  expect([totalOf('food', [early, late]), totalOf('food', [late, early])]).toEqual([235, 235]);
});

test("a day's total adds only what finer records leave unexplained", () => {
  const walk = { source: 'Watch', start: HOUR, end: 2 * HOUR, values: [3000] };
  const day = (steps) => ({ source: 'App', start: 0, end: 24 * HOUR, values: [steps] });
  expect([totalOf('steps', [[walk], [day(5000)]]), totalOf('steps', [[walk], [day(2000)]])]).toEqual([5000, 3000]);
});
