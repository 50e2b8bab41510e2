import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { readFoods } from '../../main/behaviors/foods/table.ts';
import { metresBetween } from '../../main/behaviors/geo.ts';
import { segmentsOf } from '../../main/behaviors/life-log/log.ts';
import { BOUNCE_CUTS, modeOfBounce, windowsOf } from '../../main/behaviors/life-log/motion.ts';
import { FIRST_DAY } from '../../main/common/time.ts';
import { personByCode } from '../../main/study/people.ts';
import { sharedPath } from '../support/scratch.ts';
import { testStudy } from '../support/study.ts';

const read = (path) => readFileSync(sharedPath('data', path), 'utf8');
const rowsOf = (path) => parse(read(path), { columns: true });
const percent = (share) => `${(share * 100).toFixed(1)}%`;

test("each student's three main places match the reference", async () => {
  await using study = await testStudy({ timezone: 'America/New_York' });
  await study.import('gps.csv', read('gps/studentlife.csv'), { enroll: true });
  await study.runEngine();
  const places = Map.groupBy(await study.table('places'), ({ participant }) => participant);
  const errors = Object.entries(JSON.parse(read('gps/expected.json')).results['studentlife.csv']).flatMap(
    ([student, { top_places }]) =>
      top_places.map((expected, rank) => {
        const { lat, lon, hours } = places.get(student)[rank];
        return {
          student,
          metres: metresBetween({ lat: Number(lat), lon: Number(lon) }, expected),
          hours: Math.abs(hours / expected.hours - 1),
        };
      }),
  );
  const worst = (key) => Math.max(...errors.map((error) => error[key]));
  console.log(`Places: at worst ${Math.round(worst('metres'))} m and ${percent(worst('hours'))} of hours off`);
  expect(errors).toHaveLength(15);
  expect(errors.filter(({ metres, hours }) => metres > 100 || hours > 0.15)).toEqual([]);
});

test('the repeats of a route form one cluster, with the right modes', async () => {
  const fixes = rowsOf('gps/mobilitynet.csv').map((row) => ({ ...row, at: Date.parse(row.time) }));
  await using study = await testStudy({ timezone: 'America/Los_Angeles' });
  const lines = fixes.map(({ time, lat, lon, accuracy_m }) => ['p', time, lat, lon, accuracy_m].join());
  await study.import('gps.csv', ['participant,time,lat,lon,accuracy_m', ...lines].join('\n'), { enroll: true });
  await study.runEngine();
  expect((await study.table('routes')).map(({ mode, trips }) => `${mode} ${trips}`).sort()).toEqual([
    'cycling 6',
    'vehicle 6',
  ]);

  const segments = segmentsOf(study.store, personByCode(study.store, 'p').id, FIRST_DAY);
  let [right, all] = [0, 0];
  for (const [index, { route, repeat, mode, at }] of fixes.entries()) {
    const next = fixes[index + 1];
    if (next?.route !== route || next.repeat !== repeat) continue;
    const found = segments.find(({ start, end }) => start <= at && at < end);
    all += next.at - at;
    if (found?.mode === (mode === 'driving' ? 'vehicle' : mode)) right += next.at - at;
  }
  console.log(`Modes: right for ${percent(right / all)} of the time`);
  expect(right / all).toBeGreaterThan(0.9);
});

/** The cut with the fewest errors, midway on a log scale between its neighbours. */
function fitCut(windows, lower, upper) {
  const sorted = windows.filter(({ mode }) => mode === lower || mode === upper).sort((a, b) => a.bounce - b.bounce);
  const errorsAt = (cut) => sorted.filter(({ mode, bounce }) => bounce < cut !== (mode === lower)).length;
  const cuts = sorted.slice(1).map(({ bounce }, index) => Math.sqrt(bounce * sorted[index].bounce));
  return cuts.reduce((best, cut) => (errorsAt(cut) < errorsAt(best) ? cut : best));
}
const fit = (windows) => ({
  walking: fitCut(windows, 'stationary', 'walking'),
  running: fitCut(windows, 'walking', 'running'),
});

test('accelerometer windows are right on people left out of fitting', () => {
  const recordings = Map.groupBy(
    rowsOf('accelerometer/wisdm_phone.csv'),
    (row) => `${row.participant} ${row.activity}`,
  );
  const windows = [...recordings.values()].flatMap((rows) => {
    const { participant, activity } = rows[0];
    const mode = activity === 'sitting' || activity === 'standing' ? 'stationary' : activity;
    const readings = rows.map(({ ms, x, y, z }) => ({ start: Number(ms), values: [x, y, z].map(Number) }));
    return windowsOf(readings).map(({ bounce }) => ({ participant, mode, bounce }));
  });
  let right = 0;
  for (const [left, own] of Map.groupBy(windows, ({ participant }) => participant)) {
    const cuts = fit(windows.filter(({ participant }) => participant !== left));
    right += own.filter(({ mode, bounce }) => modeOfBounce(bounce, cuts) === mode).length;
  }
  console.log(`Accelerometer: ${percent(right / windows.length)} of ${windows.length} windows`, fit(windows));
  expect(right / windows.length).toBeGreaterThan(0.95);
  for (const [name, cut] of Object.entries(fit(windows))) expect(BOUNCE_CUTS[name]).toBeCloseTo(cut, 1);
});

test('foods are found and put in the right group', () => {
  const meals = read('nutrition/meals.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  function score(groupOf) {
    let [right, expected, found] = [0, 0, 0];
    for (const { phrase, foods } of meals) {
      const groups = readFoods(phrase).foods.map(({ food }) => food.group);
      [expected, found] = [expected + foods.length, found + groups.length];
      for (const { ndb_no } of foods) {
        const index = groups.indexOf(groupOf(ndb_no.slice(0, 2)));
        if (index !== -1) right += groups.splice(index, 1).length;
      }
    }
    return { recall: right / expected, precision: right / found };
  }
  // USDA numbers its beef from 13000 and again from 23000.
  const { recall, precision } = score((digits) => (digits === '23' ? '13' : digits));
  console.log(
    `Foods: ${percent(recall)} found, ${percent(precision)} of those named are right, ${percent(score((digits) => digits).recall)} by the digits alone`,
  );
  expect(recall).toBeGreaterThan(0.8);
});
