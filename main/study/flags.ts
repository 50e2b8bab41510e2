import type { Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';

/** Something about a person that needs a human. `key` tells apart flags of one kind, such as two failed sends. */
export type Flag = { kind: string; key?: string; reason: string };

/** Raising an open flag again only updates its reason. */
export function raiseFlag(store: Store, participantId: number, { kind, key = '', reason }: Flag, now: Instant): void {
  store.run(
    `INSERT INTO flags (participant_id, kind, key, reason, raised_at) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT (participant_id, kind, key) WHERE cleared_at IS NULL DO UPDATE SET reason = excluded.reason`,
    participantId,
    kind,
    key,
    reason,
    now,
  );
}

export function clearFlag(
  store: Store,
  participantId: number,
  { kind, key = '' }: Omit<Flag, 'reason'>,
  now: Instant,
): void {
  const sql =
    'UPDATE flags SET cleared_at = ? WHERE participant_id = ? AND kind = ? AND key = ? AND cleared_at IS NULL';
  store.run(sql, now, participantId, kind, key);
}

export function openFlags(store: Store, participantId: number) {
  return store.all<Required<Flag> & { raisedAt: Instant }>(
    'SELECT kind, key, reason, raised_at AS raisedAt FROM flags WHERE participant_id = ? AND cleared_at IS NULL ORDER BY id',
    participantId,
  );
}
