import { z } from 'zod';

export const TrackingSettings = z.strictObject({});
export type TrackingSettings = z.infer<typeof TrackingSettings>;
