import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { MESSAGE_STATES } from '../common/messages.ts';
import { ParticipantFilter } from '../common/participants.ts';
import { MessageKind } from '../common/protocol/phases.ts';
import { Page, ParticipantCode } from '../common/schemas.ts';
import { RESEARCHERS, STAFF, type Acting } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { audit } from '../study/audit.ts';
import { segmentFilter } from '../study/listing.ts';
import { requirePerson } from '../study/people.ts';
import { bulkJob } from './bulk.ts';
import { stopBatch } from './batches.ts';
import { sendingProcedures } from './sending-procedures.ts';
import { listMessages, recentBatches } from './queries.ts';

const Nudge = z.object({
  /** Named outright, so that a missing audience never means everyone. `{ filter: {} }` is everyone. */
  audience: z.union([z.strictObject({ segment: z.string() }), z.strictObject({ filter: ParticipantFilter })]),
  text: z.string().max(10_000, 'The message is too long.'),
  kind: MessageKind.default('logistics'),
});

function bulkRequest({ store, actor }: Acting, { audience, text, kind }: z.infer<typeof Nudge>) {
  return {
    filter: 'segment' in audience ? segmentFilter(store, audience.segment) : audience.filter,
    text,
    kind,
    actor,
  };
}

const nudgeProcedures = {
  preview: procedure(STAFF)
    .input(Nudge)
    .handler(({ input, context }) =>
      context.host.jobs.start(bulkJob, bulkRequest(context, input), 'Preparing the preview', context.actor),
    ),

  send: procedure(STAFF)
    .input(Nudge.extend({ batchId: z.uuid().default(() => randomUUID()) }))
    .handler(({ input, context }) =>
      context.host.jobs.start(
        bulkJob,
        { ...bulkRequest(context, input), batchId: input.batchId },
        'Queueing messages',
        context.actor,
      ),
    ),

  cancel: procedure(RESEARCHERS)
    .input(z.object({ batchId: z.uuid() }))
    .handler(({ input, context }) =>
      context.store.write(() => {
        const cancelled = stopBatch(context.store, input.batchId, 'cancelled');
        audit(context, 'nudge.cancelled', undefined, { batch: input.batchId, cancelled });
        return { cancelled };
      }),
    ),

  batches: procedure(RESEARCHERS).handler(({ context }) => recentBatches(context.store)),

  messages: procedure(STAFF)
    .input(
      Page.extend({
        participant: ParticipantCode.optional(),
        batchId: z.uuid().optional(),
        state: z.enum(MESSAGE_STATES).optional(),
      }).prefault({}),
    )
    .handler(({ input: { participant, ...query }, context }) =>
      listMessages(context, {
        ...query,
        participantId: participant ? requirePerson(context, participant).id : undefined,
      }),
    ),
};

export const nudgeRoutes = { nudges: nudgeProcedures, sending: sendingProcedures };
