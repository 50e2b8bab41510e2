import { z } from 'zod';
import { Page, ParticipantCode } from '../common/schemas.ts';
import { STAFF } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { requirePerson } from '../study/people.ts';
import { POOLS } from './arms.ts';
import { armsOf, chancesOf, drawForDay } from './draw.ts';
import { listSuggestions, recordReward } from './queries.ts';

const One = z.object({ participant: ParticipantCode });

const suggestionProcedures = {
  list: procedure(STAFF)
    .input(Page.extend({ participant: ParticipantCode.optional() }).prefault({}))
    .handler(({ input: { participant, ...page }, context }) =>
      listSuggestions(context, {
        ...page,
        participantId: participant ? requirePerson(context, participant).id : undefined,
      }),
    ),

  /** Draws them first, if the engine has not done so yet. */
  today: procedure(STAFF)
    .input(One)
    .handler(({ input, context }) => {
      const person = requirePerson(context, input.participant);
      context.store.write(drawForDay(context.store, person, context.now));
      return listSuggestions(context, { participantId: person.id, day: person.local.dayOf(context.now) });
    }),

  /** Every behaviour that the next draw can choose, with its chance. */
  chances: procedure(STAFF)
    .input(One)
    .handler(({ input, context }) => {
      const person = requirePerson(context, input.participant);
      const arms = armsOf(context.store, person, context.now);
      return POOLS.flatMap((pool) =>
        chancesOf(context.store, person, pool, arms[pool])
          .map((probability, index) => ({
            pool,
            probability,
            arm: arms[pool][index]!.key,
            evidence: arms[pool][index]!.evidence,
          }))
          .sort((a, b) => b.probability - a.probability),
      );
    }),

  reward: procedure(STAFF)
    .input(z.object({ id: z.int(), reward: z.number().min(0).max(1).nullable() }))
    .handler(({ input, context }) => recordReward(context, input.id, input.reward)),
};

export const suggestionRoutes = { suggestions: suggestionProcedures };
