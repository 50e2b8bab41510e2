import { DAY, isoDate, type Day } from '../common/time.ts';
import type { Acting } from '../rpc/actor.ts';
import { filterSql } from '../study/listing.ts';

/** Active people whose imported data ends more than `days` ago, or who have sent none that long after starting. Longest wait first. */
export function overdueExports(
  acting: Acting,
  { days, offset, limit }: { days: number; offset: number; limit: number },
) {
  const today = Math.floor(acting.now / DAY);
  const { where, parameters } = filterSql(acting, { status: 'active' });
  const rows = acting.store.all<{ id: number; participant: string; lastDay: Day | null; since: Day; total: number }>(
    `WITH exports AS MATERIALIZED (
       SELECT p.id, p.code, coalesce(p.start_day, p.enrolled_at / ${DAY}) AS startDay,
              (SELECT last_day FROM import_participants
               WHERE participant_id = p.id AND import_id NOT IN (SELECT id FROM imports WHERE state != 'done')
               ORDER BY last_day DESC LIMIT 1) AS lastDay
       FROM participants p ${where})
     SELECT id, code AS participant, lastDay, coalesce(lastDay, startDay) AS since, count(*) OVER () AS total
     FROM exports WHERE since < :dueBefore ORDER BY since, code LIMIT :limit OFFSET :offset`,
    { ...parameters, dueBefore: today - days, offset, limit },
  );
  return {
    total: rows[0]?.total ?? 0,
    rows: rows.map(({ id, participant, lastDay, since }) => ({
      participant,
      name: acting.store.value<string | null>('SELECT name FROM identities WHERE participant_id = ?', id) ?? null,
      dataUntil: lastDay === null ? null : isoDate(lastDay),
      daysWaiting: today - since,
    })),
  };
}
