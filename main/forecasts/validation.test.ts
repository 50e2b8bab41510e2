import { expect, test } from 'vitest';
import { gapsBetween, HABITS, simulatedEvents } from '../../test/support/forecasts.ts';
import { context, expectNoHindsight, forecastsUpTo, THREE_LOGS } from '../../test/support/forecast-tasks.ts';
import { MINUTE } from '../common/time.ts';
import { backtestAuto } from './auto/backtest.ts';
import { poolShares, sharesOf } from './auto/cohort.ts';
import { reachOf } from './charts/reach.ts';
import { forwardFolds } from './folds.ts';
import { fitLinear } from './models/linear.ts';
import { clean } from './paper/cleaning.ts';
import { validate } from './validation.ts';

test('linear regression recovers an exact line from collinear columns', () => {
  const rows = [0, 1, 2, 3, 4, 5].map((x) => [x, x % 2, 1 - (x % 2)]);
  const targets = rows.map(([x, odd]) => 3 + 2 * x + 10 * odd);
  expect(fitLinear(rows, targets)([9, 1, 0])).toBeCloseTo(31, 8);
});

test('forward folds test only what comes after their training', () => {
  const folds = forwardFolds(Array.from({ length: 10 }, (_, at) => ({ at })));
  expect(folds.map(({ training, test: held }) => [training.length, held.map(({ at }) => at)])).toEqual([
    [4, [4, 5]],
    [6, [6, 7]],
    [8, [8, 9]],
  ]);
});

test('cleaning counts each exclusion', () => {
  const log = (participant, minutes) => ({
    participant,
    events: minutes.map((minute) => ({
      at: minute * MINUTE,
      wall: minute * MINUTE,
      location: minute === 300 ? '' : 'home',
    })),
  });
  const logs = [log('kept', [0, 0.1, 10, 200, 300, 400, 4000, 4100]), log('left', [0, 100]), log('few', [0, 5000])];
  const { counts, people } = clean(logs, 2, {
    maxGapMinutes: 1440,
    minIntervals: 3,
    minDays: 2,
    requireLocation: true,
  });
  expect(counts).toEqual({
    entries: 14,
    missing: 3,
    doubleTaps: 1,
    sameOccasion: 1,
    breaks: 2,
    leftEarly: 1,
    tooLittleData: 1,
  });
  expect(people[0].intervals.map(({ minutes }) => minutes)).toEqual([200, 200, 100]);
});

test('changing anyone’s later events never changes an earlier forecast, pooling included', async () => {
  await expectNoHindsight(['auto', 'linear', 'forest', 'boosting'], { runs: 15, tolerance: 1e-9 });
  expect(await forecastsUpTo(Infinity, THREE_LOGS, 'auto', false)).not.toEqual(
    await forecastsUpTo(Infinity, THREE_LOGS, 'auto'),
  );
});

test.for([
  ['anyHour', 0, 0.1],
  ['anyWakingHour', 0, 0.1],
  ['routine', 0.9, 1],
])('the share of people with the habit %s who are called fit for nudging is from %d to %d', ([habit, least, most]) => {
  const people = Array.from({ length: 100 }, (_, seed) =>
    gapsBetween(simulatedEvents(seed, 12 + (seed % 50), HABITS[habit])),
  );
  const cohort = poolShares(people.flatMap((gaps) => sharesOf(gaps)));
  const fit = people.filter((gaps) => backtestAuto(forwardFolds(gaps), { ...context, cohort }).fitForNudging);
  expect(fit.length / people.length).toBeGreaterThanOrEqual(least);
  expect(fit.length / people.length).toBeLessThanOrEqual(most);
});

test('tuning regularises where there is only noise to learn', async () => {
  const people = Array.from({ length: 20 }, (_, key) => ({
    key,
    intervals: gapsBetween(simulatedEvents(key, 20, HABITS.anyHour)),
  }));
  async function errorWith(tune) {
    const results = await validate(
      'forest',
      people,
      { scheme: 'forward', design: { bins: 12 }, seed: 1, tune },
      context,
    );
    return results.reduce((sum, { error }) => sum + error, 0);
  }
  expect(await errorWith(true)).toBeLessThan(0.97 * (await errorWith(false)));
});

test('a nudge reaches an event only if it goes before it, and not too long before', () => {
  const at8 = (actual, predicted) => [0, 480, actual, predicted];
  const { forecast, fixed } = reachOf([at8(420, 400), at8(300, 400), at8(720, 100)], 60);
  expect(forecast[0]).toEqual({ leadMinutes: 0, nudgesPerDay: 2, reached: 1 / 3 });
  expect(forecast.at(-1)).toEqual({ leadMinutes: 120, nudgesPerDay: 3, reached: 1 / 3 });
  expect(fixed[0]).toEqual({ nudgesPerDay: 2, reached: 1 / 3 });
});
