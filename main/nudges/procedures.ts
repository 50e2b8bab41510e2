import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { UserError } from '../common/errors.ts';
import { MESSAGE_STATES } from '../common/messages.ts';
import { ParticipantFilter } from '../common/participants.ts';
import { MessageKind } from '../common/protocol/phases.ts';
import { Page, ParticipantCode } from '../common/schemas.ts';
import { EVERYONE, OWNERS, RESEARCHERS, STAFF, type Acting } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { audit } from '../study/audit.ts';
import { segmentFilter } from '../study/listing.ts';
import { requirePerson } from '../study/people.ts';
import { readSetting, readStudy, writeSetting } from '../study/study.ts';
import { bulkJob } from './bulk.ts';
import { TwilioAccount, twilioAccount, twilioChannel, twilioSecretName } from './channels/twilio.ts';
import { HALT_SETTING } from './delivery.ts';
import { cancelBatch } from './outbox.ts';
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
        const cancelled = cancelBatch(context.store, input.batchId);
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

const sendingProcedures = {
  status: procedure(EVERYONE).handler(async ({ context: { store, host } }) => {
    const { uid, live, simulated } = readStudy(store);
    const account = await twilioAccount(host, uid);
    const halted = readSetting<string>(store, HALT_SETTING) ?? null;
    return {
      live,
      simulated,
      sender: account?.sender ?? null,
      fromEnvironment: Boolean(host.env.TWILIO_ACCOUNT_SID),
      halted,
    };
  }),

  connect: procedure(OWNERS)
    .input(TwilioAccount)
    .handler(async ({ input, context }) => {
      await (await twilioChannel(input, context.host.env)).checkCredentials();
      await context.host.secrets.set(twilioSecretName(readStudy(context.store).uid), JSON.stringify(input));
      audit(context, 'twilio.connected');
    }),

  setLive: procedure(OWNERS)
    .input(z.object({ live: z.boolean() }))
    .handler(async ({ input: { live }, context }) => {
      const { store, host } = context;
      if (live) {
        const { simulated, uid } = readStudy(store);
        if (simulated) throw new UserError('A simulated study can never go live.');
        const account = await twilioAccount(host, uid);
        if (!account) throw new UserError('Connect Twilio before going live.');
        await (await twilioChannel(account, host.env)).checkCredentials();
      }
      store.write(
        () => {
          store.run('UPDATE study SET live = ?', Number(live));
          if (!live) store.run("UPDATE messages SET state = 'cancelled' WHERE state = 'queued' AND channel = 'sms'");
          audit(context, live ? 'study.went-live' : 'study.left-live');
        },
        { durable: true },
      );
      return { live };
    }),

  resume: procedure(RESEARCHERS).handler(({ context }) => {
    writeSetting(context.store, HALT_SETTING, undefined);
    audit(context, 'sending.resumed');
    context.engine.wake();
  }),
};

export const nudgeRoutes = { nudges: nudgeProcedures, sending: sendingProcedures };
