import { z } from 'zod';
import { ParticipantCode } from '../common/schemas.ts';
import { isoDate } from '../common/time.ts';
import { STAFF } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { requirePerson } from '../study/people.ts';
import { dailyOf } from './daily.ts';

const observationProcedures = {
  daily: procedure(STAFF)
    .input(z.object({ participant: ParticipantCode }))
    .handler(({ input, context }) =>
      dailyOf(context.store, requirePerson(context, input.participant).id).map(({ day, ...value }) => ({
        date: isoDate(day),
        ...value,
      })),
    ),
};

export const observationRoutes = { observations: observationProcedures };
