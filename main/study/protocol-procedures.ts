import { z } from 'zod';
import { Protocol } from '../common/protocol/protocol.ts';
import { EVERYONE, RESEARCHERS } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { currentVersion, protocolVersions } from './protocols.ts';
import { applyRevision, previewRevision, reviseProtocol } from './revision.ts';

export const protocolProcedures = {
  get: procedure(EVERYONE).handler(({ context }) => currentVersion(context.store)),

  history: procedure(EVERYONE).handler(({ context }) => protocolVersions(context.store).toReversed()),

  preview: procedure(RESEARCHERS)
    .input(z.object({ protocol: Protocol }))
    .handler(({ input, context: { host, actor } }) =>
      host.jobs.start(previewRevision, { ...input, actor }, 'Checking the change', actor),
    ),

  save: procedure(RESEARCHERS)
    .input(z.object({ protocol: Protocol, note: z.string().trim().max(500).default(''), basedOn: z.int().optional() }))
    .handler(({ input, context }) => {
      reviseProtocol(context, input.protocol, input.note, input.basedOn);
      return context.host.jobs.start(applyRevision, undefined, 'Applying the new protocol', context.actor);
    }),
};
