import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitWithLayers, gapsBetween, HABITS, simulatedEvents } from '../../test/support/forecasts.ts';
import { DAY, MINUTE } from '../common/time.ts';
import { backtestAuto } from './auto/backtest.ts';
import { poolShares, sharesOf } from './auto/cohort.ts';
import { reachOf } from './charts/reach.ts';
import { forwardFolds } from './folds.ts';
import { MODELS } from './models/index.ts';
import { fitLinear } from './models/linear.ts';
import { examplesOf } from './networks/examples.ts';
import { feedForward } from './networks/feed-forward.ts';
import { lstm } from './networks/lstm.ts';
import { tensorFlow } from './networks/tensorflow.ts';
import { clean } from './paper/cleaning.ts';
import { validate } from './validation.ts';

const context = { maxGapMinutes: 1440, progress() {} };

function taskOf(seed, days, settings) {
  const gaps = gapsBetween(simulatedEvents(seed, days));
  return { training: gaps.slice(0, -8), asked: gaps.slice(-8), design: { bins: 12 }, settings, seed };
}

const largestGap = (a, b) => Math.max(...a.map((value, index) => Math.abs(value - b[index])));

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
  const logs = ['a', 'b', 'c'].map((seed) => simulatedEvents(seed, 30));
  async function forecastsUpTo(cut, everyone, name, pooled = true) {
    const people = everyone.map(gapsBetween);
    const cohort = pooled ? poolShares(people.flatMap((gaps) => sharesOf(gaps))) : undefined;
    const task = {
      ...taskOf(1, 3, MODELS[name].candidates[0]),
      training: people[0].slice(0, 24),
      asked: people[0].slice(24),
    };
    const [minutes] = await MODELS[name].predict([task], { ...context, cohort });
    return minutes.filter((_, index) => task.asked[index].at <= cut);
  }
  const start = logs[0][0].at;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 7 * DAY, max: 25 * DAY }), fc.nat(), async (after, seed) => {
      const cut = start + after;
      const changed = logs.map((log, person) => [
        ...log.filter(({ at }) => at <= cut),
        ...simulatedEvents(seed + person, 40, HABITS.anyHour).filter(({ at }) => at > cut),
      ]);
      for (const name of ['auto', 'linear', 'forest', 'boosting']) {
        const [before, now] = [await forecastsUpTo(cut, logs, name), await forecastsUpTo(cut, changed, name)];
        expect(now).toHaveLength(before.length);
        expect(largestGap(before, now), name).toBeLessThan(1e-9);
      }
    }),
    { numRuns: 15 },
  );
  expect(await forecastsUpTo(Infinity, logs, 'auto', false)).not.toEqual(await forecastsUpTo(Infinity, logs, 'auto'));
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

test('a nudge reaches an event only if it goes before it, and not too long before', () => {
  const at8 = (actual, predicted) => [0, 480, actual, predicted];
  const { forecast, fixed } = reachOf([at8(420, 400), at8(300, 400), at8(720, 100)], 60);
  expect(forecast[0]).toEqual({ leadMinutes: 0, nudgesPerDay: 2, reached: 1 / 3 });
  expect(forecast.at(-1)).toEqual({ leadMinutes: 120, nudgesPerDay: 3, reached: 1 / 3 });
  expect(fixed[0]).toEqual({ nudgesPerDay: 2, reached: 1 / 3 });
});
