import { z } from 'zod';

export const TriageSettings = z.strictObject({});
export type TriageSettings = z.infer<typeof TriageSettings>;
