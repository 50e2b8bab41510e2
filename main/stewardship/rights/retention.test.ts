import { expect, test } from 'vitest';
import { testStudy } from '../../../test/support/study.ts';

/** Twenty minutes at 1.4 m/s. */
function walk(start) {
  const fix = (step) => `a,${new Date(Date.parse(start) + step * 15_000).toISOString()},${51.5 + step * 0.00019},-0.12`;
  return ['participant,time,lat,lon', ...Array.from({ length: 81 }, (_, step) => fix(step)), ''].join('\n');
}

test('figures outlive their positions through a recompute, and go when their import is undone', async () => {
  await using study = await testStudy();
  const { api, finish, store } = study;
  await api.participants.add({ id: 'a', timezone: 'America/New_York' });
  await study.import('first.csv', walk('2024-01-10T23:50:00Z'));
  await finish(api.rights.setLocationRetention({ days: 30 }));
  const figures = async () =>
    (await study.table('daily')).map((day) => [day.date, day.location_minutes, Math.round(day.walking_minutes)]);
  expect(await study.table('locations')).toEqual([]);

  await study.import('earlier.csv', walk('2024-01-05T15:00:00Z'));
  expect(await figures()).toEqual([
    ['2024-01-05', '21', 20],
    ['2024-01-10', '21', 20],
  ]);

  await finish(api.imports.undo({ id: store.value('SELECT min(id) FROM imports') }));
  expect(await figures()).toEqual([['2024-01-05', '21', 20]]);
});
