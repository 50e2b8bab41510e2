import type { Instant } from '../common/time.ts';
import type { Acting } from '../rpc/actor.ts';
import type { Store } from '../store/store.ts';

/** Field names, versions and counts. Never a personal value. */
export type AuditDetail = Record<string, string | number | boolean | string[]>;

export function audit({ store, actor, now }: Acting, action: string, participantId?: number, detail: AuditDetail = {}) {
  const sql = 'INSERT INTO audit (at, actor, action, subject_id, detail) VALUES (?, ?, ?, ?, ?)';
  store.run(sql, now, actor.name, action, participantId ?? null, JSON.stringify(detail));
}

type AuditRow = { id: number; at: Instant; actor: string; action: string; participant: string | null; detail: string };

export function auditPage(store: Store, page: { offset: number; limit: number }, participantId?: number) {
  const where = participantId === undefined ? '' : 'WHERE subject_id = :participantId';
  const parameters = { ...page, participantId };
  const rows = store.all<AuditRow>(
    `SELECT a.id, at, actor, action, p.code AS participant, detail
     FROM (SELECT * FROM audit ${where} ORDER BY id DESC LIMIT :limit OFFSET :offset) a
     LEFT JOIN participants p ON p.id = a.subject_id ORDER BY a.id DESC`,
    parameters,
  );
  return {
    total: store.value<number>(`SELECT count(*) FROM audit ${where}`, parameters)!,
    rows: rows.map((row) => ({ ...row, detail: JSON.parse(row.detail) as AuditDetail })),
  };
}
