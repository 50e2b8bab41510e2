import * as fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { dayFromIso, HOUR, knownZone, LocalTime, MINUTE } from './time.ts';

const zones = fc.constantFrom(
  'America/New_York',
  'Europe/London',
  'Australia/Lord_Howe',
  'Asia/Kathmandu',
  'America/Santiago',
  'Pacific/Auckland',
);
// Half of the cases fall in the weeks when clocks change.
const minutes = (from, to) =>
  fc.integer({ min: Date.parse(from) / MINUTE, max: Date.parse(to) / MINUTE }).map((minute) => minute * MINUTE);
const instants = fc.oneof(
  minutes('2015-01-01', '2030-01-01'),
  minutes('2024-03-10', '2024-03-11'),
  minutes('2024-11-03', '2024-11-04'),
  minutes('2024-04-06', '2024-04-08'),
);

test('local time agrees with Temporal in both directions', () => {
  return fc.assert(
    fc.property(zones, instants, (zone, at) => {
      const local = new LocalTime(zone);
      expect(local.isoText(at)).toBe(Temporal.Instant.fromEpochMilliseconds(at).toString({ timeZone: zone }));
      const wall = Temporal.PlainDateTime.from(new Date(at).toISOString().slice(0, 19));
      expect(local.fromWallTime(at)).toBe(wall.toZonedDateTime(zone).epochMilliseconds);
    }),
    { numRuns: 1500 },
  );
});

test('days have 23 or 25 hours when the clocks change', () => {
  const local = new LocalTime('America/New_York');
  const hoursIn = (date) => (local.instantOf(dayFromIso(date) + 1) - local.instantOf(dayFromIso(date))) / HOUR;
  expect(['2024-03-10', '2024-06-01', '2024-11-03'].map(hoursIn)).toEqual([23, 24, 25]);
});

test('zones are known in any case, and offsets and abbreviations are not zones', () => {
  expect(['europe/london', 'America/New York', '+02:00', 'EST', 'Mars/Base'].map(knownZone)).toEqual([
    'Europe/London',
    'America/New_York',
    undefined,
    undefined,
    undefined,
  ]);
});
