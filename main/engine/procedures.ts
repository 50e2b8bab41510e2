import { z } from 'zod';
import { EVERYONE, RESEARCHERS } from '../rpc/actor.ts';
import { STAGES } from '../rpc/feature.ts';
import { procedure } from '../rpc/procedure.ts';
import { engineStatus } from './engine.ts';

const engineProcedures = {
  status: procedure(EVERYONE).handler(({ context }) => engineStatus(context.store)),

  runOnce: procedure(RESEARCHERS)
    .input(z.object({ stages: z.array(z.enum(STAGES)).optional() }).prefault({}))
    .handler(({ input, context }) => context.engine.runOnce(input.stages)),
};

export const engineRoutes = { engine: engineProcedures };
