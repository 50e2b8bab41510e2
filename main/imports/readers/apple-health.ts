import { decode, type Attributes } from 'saxen';
import { MEALS, type Measure, type Sample } from '../../common/measures.ts';
import { HOUR, MINUTE } from '../../common/time.ts';
import { mealFrom } from '../../observations/samples.ts';
import type { Reader, Sink } from '../reader.ts';
import { readXml, type XmlHandlers } from './xml.ts';

type Units = Record<string, number>;
const METRES: Units = { m: 1, km: 1000, mi: 1609.344, yd: 0.9144, ft: 0.3048, cm: 0.01 };
const KCAL: Units = { kcal: 1, Cal: 1, kJ: 1 / 4.184, J: 1 / 4184, cal: 0.001 };
const MINUTES: Units = { min: 1, s: 1 / 60, sec: 1 / 60, hr: 60 };

const QUANTITY = 'HKQuantityTypeIdentifier';
const QUANTITIES = new Map<string, [Measure, Units]>([
  [`${QUANTITY}StepCount`, ['steps', { count: 1 }]],
  [`${QUANTITY}DistanceWalkingRunning`, ['distance', METRES]],
  [`${QUANTITY}AppleExerciseTime`, ['active_minutes', MINUTES]],
  [`${QUANTITY}ActiveEnergyBurned`, ['active_energy', KCAL]],
  [`${QUANTITY}HeartRate`, ['heart_rate', { 'count/min': 1, 'count/s': 60 }]],
  [`${QUANTITY}BodyMass`, ['weight', { kg: 1, g: 0.001, lb: 0.45359237, st: 6.35029318 }]],
  [`${QUANTITY}DietaryEnergyConsumed`, ['food', KCAL]],
]);

const SLEEP_STAGES = new Map(
  Object.entries({
    InBed: 'in_bed',
    Awake: 'awake',
    Asleep: 'asleep',
    AsleepUnspecified: 'asleep',
    AsleepCore: 'light',
    AsleepDeep: 'deep',
    AsleepREM: 'rem',
  }).map(([value, stage]) => [`HKCategoryValueSleepAnalysis${value}`, stage]),
);

const DATE = /^(\d{4})-?(\d\d)-?(\d\d) ?(\d\d):?(\d\d):?(\d\d) ?([+-])(\d\d):?(\d\d)$/;

/** The offset is the phone's at export, so only the instant is meaningful. */
function instantOf(text = ''): number {
  const parts = DATE.exec(text);
  if (!parts) return NaN;
  const offset = (parts[7] === '-' ? -1 : 1) * (+parts[8]! * HOUR + +parts[9]! * MINUTE);
  return Date.UTC(+parts[1]!, +parts[2]! - 1, +parts[3]!, +parts[4]!, +parts[5]!, +parts[6]!) - offset;
}

const converted = (value: string | undefined, unit: string | undefined, units: Units) =>
  value ? Number(value) * (units[unit ?? ''] ?? NaN) : NaN;
const words = (identifier: string) => identifier.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

/** Names the kind of device too, because a renamed watch must still outrank the phone. */
function sourceOf({ sourceName = 'Apple Health', device = '' }: Attributes): string {
  const name = decode(sourceName);
  if (device.includes('model:Watch') && !/watch/i.test(name)) return `${name} (watch)`;
  return device.includes('model:iPhone') && !/phone/i.test(name) ? `${name} (phone)` : name;
}

function sampleFrom(measure: Measure, attributes: Attributes, values: number[], label?: string): Sample {
  return {
    measure,
    source: sourceOf(attributes),
    start: instantOf(attributes.startDate),
    end: instantOf(attributes.endDate),
    values,
    label,
  };
}

function workoutFrom(attributes: Attributes): Sample {
  const {
    workoutActivityType = 'Other',
    duration,
    durationUnit,
    totalEnergyBurned,
    totalEnergyBurnedUnit,
    totalDistance,
    totalDistanceUnit,
  } = attributes;
  const values = [
    converted(duration, durationUnit, MINUTES),
    converted(totalEnergyBurned, totalEnergyBurnedUnit, KCAL),
    converted(totalDistance, totalDistanceUnit, METRES),
  ];
  const workout = sampleFrom(
    'workout',
    attributes,
    values,
    words(workoutActivityType.replace('HKWorkoutActivityType', '')),
  );
  if (Number.isNaN(values[0])) values[0] = (workout.end - workout.start) / MINUTE;
  return workout;
}

function healthData(sink: Sink): XmlHandlers & { finish(): void } {
  const person = sink.person();
  let workout: Sample | undefined;
  let food: Sample | undefined;
  let correlation: { name?: string } | undefined;
  // A food's name may stand only on its Correlation, which comes after the record that is counted.
  const foods: Sample[] = [];
  const foodNames = new Map<string, string>();
  const foodKey = ({ start, values }: Sample) => `${start}:${values[0]}`;

  function record(attributes: Attributes) {
    const { type = '', value, unit } = attributes;
    const [measure, units] = QUANTITIES.get(type) ?? [];
    const sample = measure && sampleFrom(measure, attributes, [converted(value, unit, units!)]);
    if (correlation) {
      // Records inside a Correlation repeat at the top level.
      if (sample && correlation.name) foodNames.set(foodKey(sample), correlation.name);
    } else if (sample && Number.isNaN(sample.values[0])) {
      sink.reject(
        `A ${words(type.slice(QUANTITY.length))} record has the value "${value}" in "${unit}", which cannot be read.`,
      );
    } else if (sample) {
      if (measure === 'food') foods.push((food = sample));
      else person.sample(sample);
    } else if (SLEEP_STAGES.has(value!)) {
      person.sample(sampleFrom('sleep', attributes, [], SLEEP_STAGES.get(value!)));
    } else {
      sink.leaveOut('Kinds of record that Kairos does not use');
    }
  }

  function metadata({ key, value = '' }: Attributes) {
    if (key === 'HKFoodType' && food) food.label = decode(value);
    else if (key === 'HKFoodType' && correlation) correlation.name ??= decode(value);
    else if (food && /^(HKFood)?meal$/i.test(key ?? '')) food.values[1] = MEALS.indexOf(mealFrom(value));
  }

  function statistics({ type = '', sum, unit }: Attributes) {
    if (type === `${QUANTITY}ActiveEnergyBurned`) workout!.values[1] = converted(sum, unit, KCAL);
    else if (type.startsWith(`${QUANTITY}Distance`)) workout!.values[2] = converted(sum, unit, METRES);
  }

  let activityDepth = 0;
  return {
    open(name, attributes) {
      if (name === 'Record') record(attributes());
      else if (name === 'MetadataEntry' && (food || correlation)) metadata(attributes());
      else if (name === 'Correlation') correlation = {};
      else if (name === 'Workout') workout = workoutFrom(attributes());
      else if (name === 'WorkoutActivity') activityDepth++;
      // Each leg of a workout has statistics of its own.
      else if (name === 'WorkoutStatistics' && workout && activityDepth === 0) statistics(attributes());
    },
    close(name) {
      if (name === 'Record') food = undefined;
      else if (name === 'Correlation') correlation = undefined;
      else if (name === 'WorkoutActivity') activityDepth--;
      else if (name === 'Workout' && workout) {
        person.sample(workout);
        workout = undefined;
      }
    },
    finish() {
      for (const item of foods) person.sample({ ...item, label: foodNames.get(foodKey(item)) ?? item.label });
    },
  };
}

export const appleHealth: Reader = {
  label: 'Apple Health exports',
  recognise(file, { text }) {
    if (!text.includes('<HealthData') && !text.includes('<!DOCTYPE HealthData')) return undefined;
    return async (sink, { progress }) => {
      const handlers = healthData(sink);
      await readXml(file, 'HealthData', handlers, progress);
      handlers.finish();
    };
  },
};
