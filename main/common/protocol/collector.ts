import { z } from 'zod';
import { ClockText, Key } from '../schemas.ts';

export const CollectorSettings = z.strictObject({
  /** What people read and agree to on their phone. A change asks them again. */
  information: z.string().trim().max(20_000).default(''),
  /** How participants reach the study team. */
  contact: z.string().trim().max(300).default(''),
  codeDays: z.int().min(1).max(60).default(7),
  /** Null shows people their progress wherever their phase and arm allow intervention messages. */
  progressPhases: z.array(Key).max(30).nullable().default(null),
  /** For the calendar file. The Snack Tracker reminded people at 19:00. */
  reminders: z.array(ClockText).max(8).default(['19:00']),
});
export type CollectorSettings = z.infer<typeof CollectorSettings>;
