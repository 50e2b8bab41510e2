import { z } from 'zod';
import { Key } from '../schemas.ts';

export const MODEL_NAMES = ['mean', 'median', 'linear', 'forest'] as const;
export const ModelName = z.enum(MODEL_NAMES, `Unknown model. The models are ${MODEL_NAMES.join(', ')}.`);
export type ModelName = z.infer<typeof ModelName>;

export const MODEL_LABELS: Record<ModelName, string> = {
  mean: 'Mean gap',
  median: 'Median gap',
  linear: 'Linear regression',
  forest: 'Random forest',
};

export const ForecastSettings = z.strictObject({
  tracker: Key.default('events'),
  /** Only entries with this label count, such as `snack`. */
  label: z.string().trim().min(1).max(60).nullable().default(null),
  bins: z.literal([4, 12]).default(12),
  /** A longer gap is a break in logging. */
  maxGapMinutes: z.int().min(30).max(43_200).default(1440),
  minIntervals: z.int().min(8).max(1000).default(30),
});
export type ForecastSettings = z.infer<typeof ForecastSettings>;
