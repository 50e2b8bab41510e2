import { z } from 'zod';

export const SuggestionSettings = z.strictObject({
  /** The share of each draw that EXP3 spreads evenly over all behaviours. */
  exploration: z.number().min(0.01).max(1).default(0.1),
  historyDays: z.int().min(7).max(365).default(28),
});
export type SuggestionSettings = z.infer<typeof SuggestionSettings>;
