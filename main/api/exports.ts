import { z } from 'zod';
import { exportTable } from '../analysis/export-table.ts';
import { UserError } from '../common/errors.ts';
import { FileHandle } from '../common/schemas.ts';
import { quoted } from '../common/words.ts';
import { defineJob } from '../jobs/job.ts';
import { refreshAllDaily } from '../observations/daily.ts';
import { ANALYSTS, RESEARCHERS, type Actor } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { audit } from '../study/audit.ts';
import { TABLES } from './features.ts';

type ExportRequest = { table: string; path: string; identified: boolean; actor: Actor };

const exportJob = defineJob(
  'exports.table',
  async ({ table: name, path, identified, actor }: ExportRequest, environment) => {
    const table = TABLES.find((candidate) => candidate.name === name);
    if (!table)
      throw new UserError(
        `There is no table ${quoted(name)}. The tables are ${TABLES.map((known) => known.name).join(', ')}.`,
      );
    refreshAllDaily(environment);
    const acting = { store: environment.store, now: environment.now, actor };
    const rows = await exportTable(acting, table, path, identified, environment.progress);
    audit(acting, 'table.exported', undefined, { table: name, identified, rows });
    return { table: name, rows };
  },
);

const exportProcedures = {
  tables: procedure(ANALYSTS).handler(({ context }) =>
    TABLES.map(({ name, description, columns }) => ({ name, description, columns: columns(context.store) })),
  ),

  table: procedure(ANALYSTS)
    .input(z.object({ table: z.string(), file: FileHandle, identified: z.boolean().default(false) }))
    .handler(({ input: { table, file, identified }, context: { host, actor } }) => {
      if (identified && !RESEARCHERS.includes(actor.role))
        throw new UserError('Your role does not allow identified exports.', 'FORBIDDEN');
      return host.jobs.start(
        exportJob,
        { table, identified, path: host.files.resolve(file).path, actor },
        `Exporting ${table}`,
        actor,
      );
    }),
};

export const exportRoutes = { exports: exportProcedures };

/** Apart from the features' own, since these need every feature's tables. */
export const EXPORT_JOBS = [exportJob];
