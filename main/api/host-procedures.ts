import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { EVERYONE } from '../rpc/actor.ts';
import { hostProcedure } from '../rpc/procedure.ts';

const JobId = z.object({ id: z.uuid() });

export const jobProcedures = {
  running: hostProcedure(EVERYONE).handler(({ context }) => context.host.jobs.running(context.actor)),

  wait: hostProcedure(EVERYONE)
    .input(JobId.extend({ timeoutMs: z.int().min(0).max(30_000) }))
    .handler(async ({ input, context: { host, actor } }) => {
      const job = await host.jobs.wait(input.id, input.timeoutMs, actor);
      if (job.state === 'done') host.study?.engine.wake();
      return job;
    }),

  cancel: hostProcedure(EVERYONE)
    .input(JobId)
    .handler(({ input, context }) => context.host.jobs.cancel(input.id, context.actor)),
};

const CHANGE_POLL_MS = 250;

/** Yields whenever the study has changed, whichever thread or process changed it. It carries no data. */
export const changes = hostProcedure(EVERYONE).handler(async function* ({ context: { host }, signal }) {
  const currentMark = () => (host.study ? `${host.study.store.location.dir}:${host.study.store.changeMark()}` : '');
  for (let seen = currentMark(); !signal?.aborted; await delay(CHANGE_POLL_MS)) {
    if (currentMark() === seen) continue;
    seen = currentMark();
    yield 'changed' as const;
  }
});
