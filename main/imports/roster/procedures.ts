import { z } from 'zod';
import { FileHandle } from '../../common/schemas.ts';
import { RESEARCHERS } from '../../rpc/actor.ts';
import { procedure } from '../../rpc/procedure.ts';
import { Conventions } from '../tables/conventions.ts';
import { rosterJob } from './job.ts';

const rosterProcedure = (apply: boolean, title: string) =>
  procedure(RESEARCHERS)
    .input(
      Conventions.extend({
        file: FileHandle,
        columns: z.record(z.string(), z.union([z.int().min(0), z.string(), z.null()])).optional(),
      }),
    )
    .handler(({ input, context: { host, actor } }) =>
      host.jobs.start(rosterJob, { ...input, file: host.files.resolve(input.file), actor, apply }, title, actor),
    );

export const rosterProcedures = {
  preview: rosterProcedure(false, 'Reading the roster'),
  import: rosterProcedure(true, 'Importing the roster'),
};
