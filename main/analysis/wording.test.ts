import { expect, test } from 'vitest';
import { measureName } from './wording.ts';

test('a measure is named with its unit, unless its name says it', () => {
  expect(['sugar_g', 'travel_m', 'steps', 'location_minutes'].map(measureName)).toEqual([
    'Sugar (g)',
    'Distance travelled, by any means (m)',
    'Steps',
    'Minutes with a position',
  ]);
});
