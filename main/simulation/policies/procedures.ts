import { z } from 'zod';
import { EVERYONE } from '../../rpc/actor.ts';
import { hostProcedure } from '../../rpc/procedure.ts';
import { compareJob } from './compare.ts';

const compare = hostProcedure(EVERYONE)
  .input(
    z
      .object({
        people: z.int().min(2).max(2000).default(60),
        weeks: z.int().min(1).max(52).default(14),
        seed: z.int().default(1),
      })
      .prefault({}),
  )
  .handler(({ input, context: { host, actor } }) => host.jobs.start(compareJob, input, 'Comparing policies', actor));

export const policyRoutes = { policies: { compare } };
