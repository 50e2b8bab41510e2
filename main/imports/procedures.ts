import { z } from 'zod';
import { FileHandle, Key, Page, ParticipantCode } from '../common/schemas.ts';
import { RESEARCHERS, STAFF } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { requirePerson } from '../study/people.ts';
import { importJob, undoJob } from './jobs.ts';
import { importHistory } from './ledger.ts';
import { rosterProcedures } from './roster/procedures.ts';
import { Conventions } from './tables/conventions.ts';

const importProcedures = {
  start: procedure(STAFF)
    .input(
      Conventions.extend({
        files: z.array(FileHandle).min(1).max(100_000),
        participant: ParticipantCode.optional(),
        tracker: z.string().trim().toLowerCase().pipe(Key).optional(),
        enroll: z.boolean().default(false),
        allDates: z.boolean().default(false),
      }),
    )
    .handler(({ input, context }) => {
      const { host, actor } = context;
      const enroll = input.enroll && RESEARCHERS.includes(actor.role);
      if (input.participant !== undefined && !enroll) requirePerson(context, input.participant);
      const files = input.files.map((handle) => host.files.resolve(handle));
      return host.jobs.start(importJob, { ...input, enroll, files, actor }, 'Importing', actor);
    }),

  history: procedure(RESEARCHERS)
    .input(Page.prefault({}))
    .handler(({ input, context }) => importHistory(context.store, input)),

  undo: procedure(RESEARCHERS)
    .input(z.object({ id: z.int() }))
    .handler(({ input, context: { host, actor } }) =>
      host.jobs.start(undoJob, { ...input, actor }, 'Undoing the import', actor),
    ),
};

export const importRoutes = { imports: importProcedures, roster: rosterProcedures };
