import type { JobEnvironment } from '../../jobs/job.ts';
import type { Acting, Actor } from '../../rpc/actor.ts';
import { saveWith, type Chunks } from '../../rpc/save.ts';
import { watchErasures } from '../../study/erased.ts';
import { inSnapshot } from '../reading.ts';

/** Saves what `produce` makes of one unchanging view of the study, unless someone was erased meanwhile. */
export function saveFromStudy(
  path: string,
  environment: JobEnvironment,
  actor: Actor,
  produce: (acting: Acting) => Chunks | Promise<Chunks>,
): Promise<void> {
  return saveWith(path, async (write) => {
    const checkErasures = watchErasures(environment.store);
    await inSnapshot(environment, actor, async (acting) => write(await produce(acting)));
    checkErasures();
  });
}
