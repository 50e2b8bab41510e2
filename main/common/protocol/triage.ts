import { z } from 'zod';

export const TriageSettings = z.strictObject({
  /** People whom one coach can attend to in a day, besides safety flags and replies. */
  dailyCapacity: z.int().min(1).max(1000).default(40),
  /** Nobody is flagged as silent in their first days. */
  settlingDays: z.int().min(1).max(60).default(7),
  silentDays: z.int().min(1).max(60).default(3),
  /** Exports arrive late, so a sensor's silence is given longer. */
  sensorSilentDays: z.int().min(1).max(120).default(14),
  /** Logging has fallen when it is this much below the person's own habit. */
  loggingDrop: z.number().min(0.1).max(0.95).default(0.4),
  outcome: z
    .strictObject({ figure: z.string(), better: z.enum(['higher', 'lower']) })
    .nullable()
    .default({ figure: 'steps', better: 'higher' }),
  outcomeChange: z.number().min(0.01).max(0.95).default(0.3),
  riskThreshold: z.number().min(0.05).max(0.95).default(0.3),
  streakDays: z.array(z.int().min(2).max(56)).max(5).default([28]),
  /** This many people with one cause become one item. */
  groupSize: z.int().min(2).max(10_000).default(10),
});
export type TriageSettings = z.infer<typeof TriageSettings>;
