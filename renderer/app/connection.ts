import type { ClientLink } from '@orpc/client';
import { useSyncExternalStore } from 'react';

/** How the window reaches the core: a port on the desktop, or HTTP on a team server. */
export type Connection = {
  link: ClientLink<object>;
  /** `follow` refreshes the screens at each change, until the core goes away. `refresh` does so once. */
  start(screens: { follow: (pauseMs?: number) => Promise<void>; refresh: () => void }): void;
};

/** A value that code outside React sets, and components watch. */
export function watched<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void) => (listeners.add(listener), () => void listeners.delete(listener));
  return {
    get: () => value,
    set(next: Value) {
      value = next;
      for (const listener of listeners) listener();
    },
    useValue: () => useSyncExternalStore(subscribe, () => value),
  };
}

export const coreState = watched<'starting' | 'running' | 'restarting' | 'restarted' | 'failed' | 'offline'>(
  'starting',
);

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
