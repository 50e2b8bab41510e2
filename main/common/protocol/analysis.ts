import { z } from 'zod';

export const AnalysisSettings = z.strictObject({});
export type AnalysisSettings = z.infer<typeof AnalysisSettings>;
