import { UserError } from '../common/errors.ts';
import { defineJob } from '../jobs/job.ts';
import { refreshAllDaily } from '../observations/daily.ts';
import type { Actor } from '../rpc/actor.ts';
import type { GrantedFile } from '../rpc/files.ts';
import { Intake, type IntakeOptions } from './intake.ts';
import { abandonedImports, clearImport, hideImport } from './ledger.ts';
import { readInto } from './read.ts';
import type { ImportReport } from './report.ts';
import type { Conventions } from './tables/conventions.ts';

export type ImportOutcome = { name: string; importId?: number; report?: ImportReport; error?: string };

type ImportRequest = IntakeOptions & Conventions & { files: GrantedFile[]; actor: Actor };

/** Each file, folder or zip is one import, which counts whole or not at all. A bad one does not stop the others. */
export const importJob = defineJob('imports.run', async ({ files, actor, ...options }: ImportRequest, environment) => {
  const { store, now, progress } = environment;
  // Otherwise their hidden rows would be reported as already there.
  for (const id of abandonedImports(store)) clearImport(store, id);
  const outcomes: ImportOutcome[] = [];
  for (const granted of files) {
    const intake = new Intake({ store, actor, now }, granted.name, options);
    try {
      const unread = await readInto((file) => intake.sinkFor(file), granted, options, progress);
      outcomes.push({ name: granted.name, importId: intake.id, report: intake.finish(unread) });
    } catch (error) {
      clearImport(store, intake.id);
      if (!(error instanceof UserError) || error.code === 'CANCELLED') throw error;
      outcomes.push({ name: granted.name, error: error.message });
    }
  }
  refreshAllDaily(environment);
  return outcomes;
});

export const undoJob = defineJob('imports.undo', ({ id, actor }: { id: number; actor: Actor }, environment) => {
  hideImport({ store: environment.store, now: environment.now, actor }, id);
  clearImport(environment.store, id);
  refreshAllDaily(environment);
  return { undone: id };
});

export const sweepJob = defineJob('imports.sweep', (_: void, { store }) => {
  for (const id of abandonedImports(store)) clearImport(store, id);
});
