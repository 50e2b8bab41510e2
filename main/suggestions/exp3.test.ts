import { expect, test } from 'vitest';
import { appleWorkout, appleXml } from '../../test/support/files.ts';
import { testStudy } from '../../test/support/study.ts';
import { exp3Probabilities } from './exp3.ts';

const ARMS = [
  { key: 'a', prior: 3 },
  { key: 'b', prior: 1 },
];

test('probabilities follow the definition', () => {
  expect(exp3Probabilities(ARMS, [], 0.1)[1]).toBeCloseTo(0.9 * 0.25 + 0.05, 12);
  const weight = Math.exp((0.1 * (1 / 0.275)) / 2);
  const play = { arm: 'b', probability: 0.275, reward: 1, armCount: 2, exploration: 0.1 };
  expect(exp3Probabilities(ARMS, [play], 0.1)[1]).toBeCloseTo((0.9 * weight) / (3 + weight) + 0.05, 12);
  expect(exp3Probabilities(ARMS, Array(10_000).fill(play), 0.1)[0]).toBeCloseTo(0.05, 12);
});

test('a day is drawn once and logged, and a reward raises the chance of what was followed', async () => {
  await using study = await testStudy();
  const workouts = ['Running', 'Yoga', 'Yoga'].map((type, day) =>
    appleWorkout({ type, start: `2024-03-0${day + 1}T10:00:00Z`, minutes: 30, kcal: 100 }),
  );
  await study.import('export.xml', appleXml(workouts), { participant: 'p', enroll: true });
  await study.runEngine();
  const [drawn, ...others] = await study.api.suggestions.today({ participant: 'p' });
  expect(others).toEqual([]);
  expect(await study.table('decisions')).toMatchObject([
    { slot: '2024-03-06', probability: String(drawn.probability) },
  ]);

  await study.api.suggestions.reward({ id: drawn.id, reward: 1 });
  const chances = await study.api.suggestions.chances({ participant: 'p' });
  expect(chances.find(({ arm }) => arm === drawn.arm).probability).toBeGreaterThan(drawn.probability);
});
