import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sharedPath } from '../support/scratch.ts';
import { testStudy } from '../support/study.ts';

const { files } = JSON.parse(readFileSync(sharedPath('exports/apple-health/expected.json'), 'utf8'));
const sum = (values) => values.reduce((total, value) => total + Number(value), 0);

test.for(Object.keys(files))('%s gives the expected daily figures', async (name) => {
  const expected = files[name];
  // The reference counts days by the offset written in the file.
  const hours = Number(Object.keys(expected.offsets)[0]) / 100;
  await using study = await testStudy({
    now: '2027-01-01T00:00:00Z',
    timezone: `Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}`,
  });
  const content = readFileSync(sharedPath('exports/apple-health', name));
  const report = await study.import('export', content, { participant: 'p', enroll: true });
  const daily = await study.table('daily');
  const on = (date) => daily.find((row) => row.date === date);

  expect(report.badRows).toEqual([]);
  expect(report.byKind.workouts?.taken ?? 0).toBe(sum(Object.values(expected.workouts_by_type)));
  expect(daily.filter(({ steps }) => steps !== '')).toHaveLength(expected.step_days ?? 0);
  for (const [date, sources] of Object.entries(expected.steps_by_day_and_source ?? {}))
    expect(Number(on(date).steps), date).toBe(sum(Object.values(sources)));
  for (const [date, sources] of Object.entries(expected.steps_on_overlap_days ?? {}))
    expect(Number(on(date).steps), date).toBeLessThan(sum(Object.values(sources)));
  for (const [key, kcal] of Object.entries(expected.dietary_energy_by_day ?? {}))
    expect(Number(on(key.slice(0, 10)).food_kcal), key).toBeCloseTo(kcal, 1);

  expect(await study.import('again', content, { participant: 'p' })).toMatchObject({
    taken: 0,
    alreadyThere: report.taken,
  });
  expect(await study.table('daily')).toEqual(daily);
});
