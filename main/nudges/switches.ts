import type { Store } from '../store/store.ts';
import { sendingHold } from '../study/custody.ts';
import { readSetting, writeSetting } from '../study/study.ts';
import { currentChannel } from './outbox.ts';
import { WITH_TWILIO } from './states.ts';

/**
 * Why nothing is being sent. Someone `stopped` it, a fault of the account `halted` it, or it is `held` because this
 * is a copy of a study whose original may still be sending.
 */
export type Stoppage = { kind: 'stopped' | 'halted' | 'held'; reason: string };

const STOPPAGE = 'sending stopped';
const SCHEDULER = 'sender can schedule';

export function stoppage(store: Store): Stoppage | undefined {
  const hold = currentChannel(store) === 'sms' && sendingHold(store);
  return hold ? { kind: 'held', reason: hold } : readSetting<Stoppage>(store, STOPPAGE);
}

export const liftStoppage = (store: Store): void => writeSetting(store, STOPPAGE, undefined);

export function haltSending(store: Store, reason: string): void {
  if (!stoppage(store)) writeSetting(store, STOPPAGE, { kind: 'halted', reason } satisfies Stoppage);
}

/** What is waiting stays so, and goes after a resumption if it is still fresh. */
export function stopSending(store: Store, reason: string): void {
  writeSetting(store, STOPPAGE, { kind: 'stopped', reason } satisfies Stoppage);
  store.run(`UPDATE messages SET withdraw_to = 'queued' WHERE state IN (${WITH_TWILIO}) AND withdraw_to IS NULL`);
}

/** Cancels every real text that has not gone. */
export function cancelWaitingTexts(store: Store, reason: string): void {
  store.run("DELETE FROM messages WHERE state = 'queued' AND channel != 'practice' AND foreseen = 1");
  store.run(
    "UPDATE messages SET state = 'cancelled', reason = ? WHERE state IN ('queued', 'paused') AND channel != 'practice'",
    reason,
  );
  store.run("UPDATE direct_texts SET state = 'cancelled' WHERE state = 'queued'");
  store.run(`UPDATE messages SET withdraw_to = 'cancelled', reason = ? WHERE state IN (${WITH_TWILIO})`, reason);
}

/** Only a Messaging Service can hold messages. The rules need to know without asking the keychain. */
export const canSchedule = (store: Store): boolean => readSetting<boolean>(store, SCHEDULER) ?? false;
export const setCanSchedule = (store: Store, can: boolean): void => writeSetting(store, SCHEDULER, can);
