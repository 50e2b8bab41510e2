import { z } from 'zod';
import { ClockText } from '../schemas.ts';
import { MessageKind } from './phases.ts';

export const MessagingSettings = z.strictObject({
  quietHours: z
    .strictObject({ start: ClockText, end: ClockText })
    .refine(({ start, end }) => start !== end, 'Quiet hours must start and end at different times.')
    .default({ start: '20:00', end: '09:00' }),
  maxPerDay: z.int().min(1).max(100).default(4),
  maxPerWeek: z.int().min(1).max(700).default(21),
  /** The kinds that may go to people whose start date is still ahead. */
  beforeStart: z.array(MessageKind.exclude(['intervention'])).default([]),
});
export type MessagingSettings = z.infer<typeof MessagingSettings>;
