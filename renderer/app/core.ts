import { createORPCClient, DynamicLink } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { keepPreviousData, MutationCache, QueryClient } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import type { Client } from '../../main/api/router.ts';
import type { CoreNotice, Shell } from '../../main/common/shell.ts';

export const { shell } = window as unknown as { shell: Shell };

let link = Promise.withResolvers<RPCLink<object>>();

/** Calls the core. Calls made while it is starting wait for it. */
export const api: Client = createORPCClient(new DynamicLink(() => link.promise));
/** The same procedures, as options for TanStack Query. */
export const rpc = createTanstackQueryUtils(api);

/** What a procedure answers. For one that starts a job, `JobResult` is what the job ends with. */
export type Output<Procedure extends (...args: never[]) => unknown> = Awaited<ReturnType<Procedure>>;
export type JobResult<Procedure extends (...args: never[]) => Promise<{ result?: unknown }>> = NonNullable<
  Output<Procedure>['result']
>;

export const refreshScreens = () => queryClient.invalidateQueries(undefined, { cancelRefetch: false });

export const queryClient = new QueryClient({
  // The core is local, so being offline must not pause anything.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: Infinity },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({ onSuccess: () => void queryClient.invalidateQueries() }),
});

/** For lists, so that paging and searching never flash empty. */
export const keepingRows = { placeholderData: keepPreviousData };

async function followChanges(): Promise<void> {
  for await (const _ of await api.changes()) void refreshScreens();
}

export type CoreState = 'starting' | 'running' | 'restarted' | Exclude<CoreNotice['kairosCore'], 'ready'>;

let state: CoreState = 'starting';
const listeners = new Set<() => void>();

export function setCoreState(next: CoreState): void {
  state = next;
  for (const listener of listeners) listener();
}

export function useCoreState(): CoreState {
  return useSyncExternalStore(
    (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    () => state,
  );
}

window.addEventListener('message', ({ source, data, ports: [port] }: MessageEvent<Partial<CoreNotice>>) => {
  if (source !== window || !data.kairosCore) return;
  if (data.kairosCore !== 'ready') {
    link = Promise.withResolvers();
    return setCoreState(data.kairosCore);
  }
  link.resolve(new RPCLink({ port: port! }));
  port!.start();
  // The stream ends with the core, whose restart is announced by itself.
  followChanges().catch(() => {});
  if (state !== 'starting') void queryClient.invalidateQueries();
  setCoreState(state === 'starting' ? 'running' : 'restarted');
});
