import { z } from 'zod';

export const RecruitmentSettings = z.strictObject({});
export type RecruitmentSettings = z.infer<typeof RecruitmentSettings>;
