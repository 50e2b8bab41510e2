import { expect, test } from 'vitest';
import { expectedOf, importer, rangeOf, sum } from '../support/exports.ts';
import { sharedPath } from '../support/scratch.ts';

const imported = importer();

test.for(expectedOf('apple-health'))('%s gives the expected figures', async ([name, expected]) => {
  // The reference counts days by the offset written in the file.
  const hours = Number(Object.keys(expected.offsets)[0]) / 100;
  await using found = await imported(
    sharedPath('exports/apple-health', name),
    `Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}`,
  );
  const steps = found.byDay('steps');
  const routes = Object.values(expected.routes ?? {});
  const [workouts, points] = [
    sum(Object.values(expected.workouts_by_type)),
    sum(routes.map((route) => route.track_points)) + expected.inline_route_locations,
  ];

  expect(found.report.badRows).toEqual([]);
  expect(found.report.taken + found.leftOut).toBe(expected.records + workouts + points);
  expect(found.raw('workout')).toHaveLength(workouts);
  expect(sum(found.raw('workout').map(({ values }) => values[0]))).toBeCloseTo(expected.workout_minutes, 1);
  expect(await found.rowsOf('locations')).toHaveLength(points);
  if (routes[0]?.first_utc) expect(routes[0]).toMatchObject(rangeOf(found.raw('location')));
  expect(sum(found.raw('steps').map(({ values }) => values[0]))).toBe(expected.steps_raw_total ?? 0);
  expect(sum(found.raw('sleep').map(({ start, end }) => (end - start) / 60_000))).toBeCloseTo(
    sum(Object.values(expected.sleep_minutes_by_value ?? {})),
    1,
  );
  expect(Object.keys(steps)).toHaveLength(expected.step_days ?? 0);
  for (const [date, sources] of Object.entries(expected.steps_by_day_and_source ?? {}))
    expect(steps[date], date).toBe(sum(Object.values(sources)));
  for (const [date, sources] of Object.entries(expected.steps_on_overlap_days ?? {}))
    expect(steps[date], date).toBeLessThan(sum(Object.values(sources)));
  for (const [key, kcal] of Object.entries(expected.dietary_energy_by_day ?? {}))
    expect(found.byDay('food_kcal')[key.slice(0, 10)], key).toBeCloseTo(kcal, 1);
  await found.expectRepeatToChangeNothing();
});
