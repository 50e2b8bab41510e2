import type { ChannelName, MessageState } from '../common/messages.ts';
import type { MessageKind } from '../common/protocol/phases.ts';
import { DAY, type Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';
import type { Person } from '../study/people.ts';
import { phaseAt } from '../study/phases.ts';
import { currentProtocol, currentVersion } from '../study/protocols.ts';
import { readStudy } from '../study/study.ts';
import { judge, type Verdict } from './gate.ts';

/** A nudge that could not go within a day of being due is stale. */
const SHELF_LIFE = DAY;

export const currentChannel = (store: Store): ChannelName => (readStudy(store).live ? 'sms' : 'practice');

type Judged = { kind: MessageKind; channel: ChannelName; expiresAt?: Instant };

/** Asks the gate. While `queueing`, messages that are still waiting count towards the caps too. */
export function verdictFor(
  store: Store,
  person: Person,
  message: Judged,
  at: Instant,
  moment: 'queueing' | 'sending',
): Verdict {
  const states = moment === 'queueing' ? "'queued', 'sending', 'sent', 'uncertain'" : "'sending', 'sent', 'uncertain'";
  const recipient = {
    person,
    optedOut: store.value('SELECT 1 FROM opt_outs WHERE phone = ?', person.phone) !== undefined,
    phaseAt: (instant: Instant) => phaseAt(store, person, instant).phase,
    messagesBetween: (from: Instant, to: Instant) =>
      store.value<number>(
        `SELECT count(*) FROM messages WHERE participant_id = ? AND due_at >= ? AND due_at < ? AND channel = ? AND +state IN (${states})`,
        person.id,
        from,
        to,
        message.channel,
      )!,
  };
  return judge(recipient, message, currentProtocol(store), at);
}

export type NewMessage = { cause: string; kind: MessageKind; body: string; batchId?: string };

/**
 * Queues a message through the gate, once per person and cause. A refused one is recorded with its reason.
 * The channel is fixed here, so that practice messages never become real ones.
 */
export function enqueue(store: Store, person: Person, message: NewMessage, now: Instant): Verdict {
  const channel = currentChannel(store);
  const verdict = verdictFor(store, person, { kind: message.kind, channel }, now, 'queueing');
  const dueAt = verdict.outcome === 'refuse' ? now : verdict.at;
  store.run(
    `INSERT INTO messages (participant_id, cause, batch_id, kind, body, channel, state, reason, created_at, due_at, expires_at, protocol_version)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
    person.id,
    message.cause,
    message.batchId ?? null,
    message.kind,
    message.body,
    channel,
    ...(verdict.outcome === 'refuse' ? ['refused', verdict.reason] : ['queued', null]),
    now,
    dueAt,
    dueAt + SHELF_LIFE,
    currentVersion(store).version,
  );
  return verdict;
}

export type QueuedMessage = Required<Judged> & { id: number; participantId: number; body: string };

export function dueMessages(store: Store, channel: ChannelName, now: Instant, limit: number): QueuedMessage[] {
  return store.all<QueuedMessage>(
    `SELECT id, participant_id AS participantId, kind, channel, body, expires_at AS expiresAt FROM messages
     WHERE state = 'queued' AND channel = ? AND due_at <= ? ORDER BY due_at, id LIMIT ?`,
    channel,
    now,
    limit,
  );
}

export function settle(
  store: Store,
  id: number,
  state: MessageState,
  reason: string | null = null,
  providerId: string | null = null,
): void {
  store.run('UPDATE messages SET state = ?, reason = ?, provider_id = ? WHERE id = ?', state, reason, providerId, id);
}

export function postpone(store: Store, id: number, until: Instant): void {
  store.run("UPDATE messages SET state = 'queued', due_at = ?, attempted_at = NULL WHERE id = ?", until, id);
}

/** The caps count a message on the day when it went. */
export function markAttempted(store: Store, id: number, now: Instant): void {
  store.run("UPDATE messages SET state = 'sending', due_at = :now, attempted_at = :now WHERE id = :id", { id, now });
}

export function cancelBatch(store: Store, batchId: string): number {
  return store.run("UPDATE messages SET state = 'cancelled' WHERE batch_id = ? AND state = 'queued'", batchId).changes;
}
