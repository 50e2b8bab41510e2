import { z } from 'zod';
import { Key } from '../schemas.ts';

export const MODEL_NAMES = ['mean', 'median', 'linear', 'forest', 'boosting', 'ffnn', 'lstm', 'auto'] as const;
export const ModelName = z.enum(MODEL_NAMES, `Unknown model. The models are ${MODEL_NAMES.join(', ')}.`);
export type ModelName = z.infer<typeof ModelName>;

export const isNetwork = (model: ModelName): boolean => model === 'ffnn' || model === 'lstm';

export const MODEL_LABELS: Record<ModelName, string> = {
  mean: 'Mean gap',
  median: 'Median gap',
  linear: 'Linear regression',
  forest: 'Random forest',
  boosting: 'Gradient boosting',
  ffnn: 'Feed-forward',
  lstm: 'LSTM',
  auto: 'Auto',
};

export const BACKEND_LABELS = { tensorflow: 'native TensorFlow', wasm: 'TensorFlow’s WASM backend' };
export type Backend = keyof typeof BACKEND_LABELS;

export const LOCATION_KINDS = ['home', 'work', 'other'] as const;
export type LocationKind = (typeof LOCATION_KINDS)[number];

export const CLEANING_LABELS = {
  entries: 'Entries read',
  missing: 'Left out: missing or unreadable values',
  doubleTaps: 'Left out: double taps, within a minute',
  sameOccasion: 'Merged: within 15 minutes of another',
  breaks: 'Gaps left out: breaks in logging',
  leftEarly: 'People left out: left early',
  tooLittleData: 'People left out: too little data',
};
export type Cleaning = Record<keyof typeof CLEANING_LABELS, number>;

export const MaxGapMinutes = z.int().min(30).max(43_200);

export const ForecastSettings = z.strictObject({
  tracker: Key.default('events'),
  /** Only entries with this label count, such as `snack`. */
  label: z.string().trim().min(1).max(60).nullable().default(null),
  bins: z.literal([4, 12]).default(12),
  /** A longer gap is a break in logging. */
  maxGapMinutes: MaxGapMinutes.default(1440),
  minIntervals: z.int().min(8).max(1000).default(30),
  /** People share fitted parameters, never events, so that newcomers start from the cohort's routine. */
  pooling: z.boolean().default(true),
});
export type ForecastSettings = z.infer<typeof ForecastSettings>;
