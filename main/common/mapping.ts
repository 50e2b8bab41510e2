import { z } from 'zod';
import { Zone } from './schemas.ts';
import { ACCELERATION, KCAL, KILOGRAMS, METRES, MINUTES, type Units } from './units.ts';

/** What a column of any table can mean. `hint` finds the likely one from the column's name. */
export const MAPPED_FIELDS = {
  steps: { label: 'Steps', units: { steps: 1 }, hint: /step/ },
  distance: { label: 'Distance', units: METRES, hint: /distance/ },
  sleep: { label: 'Time asleep', units: MINUTES, hint: /sleep/ },
  workout: { label: 'Workout time', units: MINUTES, hint: /workout|exercise/ },
  active_minutes: { label: 'Active time', units: MINUTES, hint: /active.*(min|time)/ },
  active_energy: { label: 'Active energy', units: KCAL, hint: /(active|burn).*(cal|energy)|(cal|energy).*burn/ },
  food: { label: 'Food energy', units: KCAL, hint: /food|eaten|intake/ },
  resting_heart_rate: { label: 'Resting heart rate', units: { bpm: 1 }, hint: /resting/ },
  heart_rate: { label: 'Heart rate', units: { bpm: 1 }, hint: /heart|pulse|bpm|^hr$/ },
  weight: { label: 'Weight', units: KILOGRAMS, hint: /weight|mass/ },
  latitude: { label: 'Latitude', units: { degrees: 1, E7: 1e-7 }, hint: /^lat/ },
  longitude: { label: 'Longitude', units: { degrees: 1, E7: 1e-7 }, hint: /^(lon|lng)/ },
  accuracy: { label: 'Accuracy of the position', units: METRES, hint: /accuracy/ },
  x: { label: 'Acceleration along x', units: ACCELERATION, hint: /^x$/ },
  y: { label: 'Acceleration along y', units: ACCELERATION, hint: /^y$/ },
  z: { label: 'Acceleration along z', units: ACCELERATION, hint: /^z$/ },
  event: { label: 'An event, with this label', units: { text: 1 }, hint: /label|event/ },
} satisfies Record<string, { label: string; units: Units; hint: RegExp }>;
export type MappedField = keyof typeof MAPPED_FIELDS;

export const unitsOf = (field: MappedField): Units => MAPPED_FIELDS[field].units;

const Column = z.string().min(1).max(500);
const TOGETHER: MappedField[][] = [
  ['latitude', 'longitude'],
  ['x', 'y', 'z'],
];

export const Mapping = z
  .strictObject({
    participant: Column.optional(),
    /** A date, or a date and time. */
    time: z.string('Choose the column with the date.').min(1, 'Choose the column with the date.'),
    /** The time of day, where it has a column of its own. */
    clock: Column.optional(),
    end: Column.optional(),
    /** For times without an offset. By default they are in each person's own zone. */
    zone: Zone.optional(),
    dateOrder: z.enum(['day-first', 'month-first']).optional(),
    decimalMark: z.enum(['.', ',']).optional(),
    values: z
      .array(
        z.strictObject({
          column: Column,
          field: z.enum(Object.keys(MAPPED_FIELDS) as MappedField[]),
          unit: z.string().optional(),
        }),
      )
      .min(1, 'Say what at least one column means.'),
  })
  .superRefine(({ participant, time, clock, end, values }, context) => {
    const fields = values.map(({ field }) => field);
    const columns = [participant, time, clock, end, ...values.map(({ column }) => column)].filter(Boolean);
    if (new Set(fields).size < fields.length) context.addIssue('Two columns have the same meaning. Keep one.');
    if (new Set(columns).size < columns.length) context.addIssue('A column is used twice.');
    for (const group of TOGETHER)
      if (group.some((field) => fields.includes(field)) && !group.every((field) => fields.includes(field)))
        context.addIssue(`Map ${group.join(' and ')} together.`);
    for (const { field, unit } of values) {
      const units = Object.keys(unitsOf(field));
      if (unit === undefined ? units.length > 1 : !units.includes(unit))
        context.addIssue(`Choose the unit of ${MAPPED_FIELDS[field].label.toLowerCase()}: ${units.join(', ')}.`);
    }
  });
export type Mapping = z.infer<typeof Mapping>;
