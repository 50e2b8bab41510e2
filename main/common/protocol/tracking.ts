import { z } from 'zod';
import { ClockText, Key } from '../schemas.ts';

export const Survey = z
  .strictObject({
    tracker: Key,
    /** The prompt goes at a moment drawn between these two, in the person's zone. */
    from: ClockText.default('18:00'),
    to: ClockText.default('18:30'),
    /** Monday is 0. */
    weekdays: z
      .array(z.int().min(0).max(6))
      .min(1, 'A survey needs at least one weekday.')
      .default([0, 1, 2, 3, 4, 5, 6]),
    /** Empty means every phase. */
    phases: z.array(Key).default([]),
    reminderMinutes: z.int().min(5).max(1440).nullable().default(60),
    expiryMinutes: z.int().min(10).max(10_080).default(300),
  })
  .refine(({ from, to }) => from <= to, 'The window of a survey must not end before it starts.')
  .refine(
    ({ reminderMinutes, expiryMinutes }) => (reminderMinutes ?? 0) < expiryMinutes,
    'The reminder of a survey must come before its expiry.',
  );
export type Survey = z.infer<typeof Survey>;

export const TrackingSettings = z.strictObject({
  /** The library's trackers that the study has from the start. */
  trackers: z.array(Key).max(50).default([]),
  surveys: z.array(Survey).max(20).default([]),
  /** Asks each new participant for two examples of how they would word an entry. */
  inviteExamples: z.boolean().default(false),
});
export type TrackingSettings = z.infer<typeof TrackingSettings>;
