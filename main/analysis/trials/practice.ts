import type { Instant } from '../../common/time.ts';
import type { Store } from '../../store/store.ts';

const WENT_LIVE = 'study.went-live';

const switchesOf = (store: Store) =>
  store.all<{ at: Instant; action: string }>(
    "SELECT at, action FROM audit WHERE action IN ('study.went-live', 'study.left-live') ORDER BY id",
  );

export const hasBeenLive = (store: Store): boolean => switchesOf(store).some(({ action }) => action === WENT_LIVE);

/** Whether a text at that moment went only to the practice outbox. A study that was never live is analysed whole. */
export function practiceTimes(store: Store): (at: Instant) => boolean {
  if (!hasBeenLive(store)) return () => false;
  const switches = switchesOf(store);
  return (at) => switches.findLast((change) => change.at <= at)?.action !== WENT_LIVE;
}
