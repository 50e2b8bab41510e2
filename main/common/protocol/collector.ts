import { z } from 'zod';

export const CollectorSettings = z.strictObject({});
export type CollectorSettings = z.infer<typeof CollectorSettings>;
