import { expect, test } from 'vitest';
import { eventLog, routineEvents } from '../../test/support/files.ts';
import { testStudy } from '../../test/support/study.ts';
import { fitLinear } from './models/linear.ts';
import { foldsOf } from './validation.ts';

test('linear regression recovers an exact line from collinear columns', () => {
  const rows = [0, 1, 2, 3, 4, 5].map((x) => [x, x % 2, 1 - (x % 2)]);
  expect(
    fitLinear(
      rows,
      rows.map(([x, odd]) => 3 + 2 * x + 10 * odd),
    )([9, 1, 0]),
  ).toBeCloseTo(31, 8);
});

test('forward folds test only what comes after their training', () => {
  const folds = foldsOf(
    Array.from({ length: 10 }, (_, at) => ({ at })),
    'forward',
  );
  expect(folds.map(({ training, test: held }) => [training.length, held.map(({ at }) => at)])).toEqual([
    [4, [4, 5]],
    [6, [6, 7]],
    [8, [8, 9]],
  ]);
});

test('a routine is learned as its data arrives, and too little data is an answer', async () => {
  await using study = await testStudy();
  await study.import(
    'log.csv',
    eventLog([...routineEvents('regular', '2024-01-01', 40), ...routineEvents('new', '2024-01-01', 2)]),
    { enroll: true },
  );
  await study.runEngine();
  const regular = await study.api.forecasts.person({ participant: 'regular' });
  expect(regular.error).toBeLessThan(regular.baselineError / 3);
  expect(await study.api.forecasts.person({ participant: 'new' })).toMatchObject({
    status: 'too-little-data',
    intervals: 7,
    needed: 30,
  });
});
