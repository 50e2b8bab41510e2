import { DynamicLink } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import type { CoreNotice } from '../../main/common/shell.ts';
import { coreState, type Connection } from './connection.ts';

/** Calls made while the core is starting wait for it. */
export function desktopConnection(): Connection {
  let link = Promise.withResolvers<RPCLink<object>>();
  return {
    link: new DynamicLink(() => link.promise),
    start({ follow, refresh }) {
      window.addEventListener('message', ({ source, data, ports: [port] }: MessageEvent<Partial<CoreNotice>>) => {
        if (source !== window || !data.kairosCore) return;
        if (data.kairosCore !== 'ready') {
          link = Promise.withResolvers();
          return coreState.set(data.kairosCore);
        }
        link.resolve(new RPCLink({ port: port! }));
        port!.start();
        // The stream ends with the core, whose restart is announced by itself.
        follow().catch(() => {});
        const first = coreState.get() === 'starting';
        if (!first) refresh();
        coreState.set(first ? 'running' : 'restarted');
      });
    },
  };
}
