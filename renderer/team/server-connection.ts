import { RPCLink } from '@orpc/client/fetch';
import { MINUTE } from '../../main/common/time.ts';
import { coreState, pause, type Connection } from '../app/connection.ts';
import { OfflineError, reach, renewSession, session } from './session.ts';

/** Many people change a team's study, so each window gathers their changes before it asks again. */
const REFRESH_PAUSE_MS = 2000;
const RETRY_MS = 1000;

function renewWhileInUse(): void {
  let renewedAt = performance.now();
  const renew = () => {
    if (performance.now() - renewedAt < MINUTE) return;
    renewedAt = performance.now();
    renewSession().catch(() => {});
  };
  for (const event of ['pointerdown', 'keydown', 'wheel'])
    window.addEventListener(event, renew, { passive: true, capture: true });
}

export function serverConnection(): Connection {
  return {
    link: new RPCLink({
      url: `${location.origin}/rpc`,
      async fetch(request) {
        const response = await reach(request);
        if (response.status === 401 && session.get()?.state === 'signed-in') session.set({ state: 'signed-out' });
        return response;
      },
    }),

    start({ follow, refresh }) {
      renewWhileInUse();
      async function connect() {
        if (!session.get()) await renewSession();
        if (session.get()?.state !== 'signed-in') return;
        await reach('/health');
        if (coreState.get() === 'offline') refresh();
        coreState.set('running');
        await follow(REFRESH_PAUSE_MS);
      }
      const noteFailure = (error: unknown) =>
        (error instanceof OfflineError || error instanceof TypeError) && coreState.set('offline');
      void (async () => {
        for (;;) await Promise.all([connect().catch(noteFailure), pause(RETRY_MS)]);
      })();
    },
  };
}
