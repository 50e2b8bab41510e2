import { UserError } from '../common/errors.ts';
import { isoDate, type Day } from '../common/time.ts';
import type { Acting } from '../rpc/actor.ts';
import { audit } from '../study/audit.ts';
import { scopeOf } from '../study/people.ts';
import type { Evidence, Pool } from './arms.ts';

type Row = {
  id: number;
  participant: string;
  day: Day;
  pool: Pool;
  arm: string;
  text: string;
  probability: number;
  evidence: string;
  reward: number | null;
};

export type SuggestionQuery = { participantId?: number; day?: Day; offset?: number; limit?: number };

/** Newest first. */
export function listSuggestions(
  { store, actor }: Acting,
  { participantId, day, offset = 0, limit = 50 }: SuggestionQuery,
) {
  const scope = scopeOf(actor);
  const conditions = [
    scope.sql,
    participantId !== undefined && 's.participant_id = :participantId',
    day !== undefined && 's.day = :day',
  ];
  return store
    .all<Row>(
      `SELECT s.id, p.code AS participant, day, pool, arm, text, probability, evidence, reward
       FROM suggestions s CROSS JOIN participants p ON p.id = s.participant_id
       WHERE ${conditions.filter(Boolean).join(' AND ')} ORDER BY day DESC, s.participant_id, s.id LIMIT :limit OFFSET :offset`,
      { ...scope.parameters, participantId, day, offset, limit },
    )
    .map(({ day: drawnOn, evidence, ...row }) => ({
      ...row,
      date: isoDate(drawnOn),
      evidence: JSON.parse(evidence) as Evidence,
    }));
}

/** Weights are worked out from the recorded rewards at each draw, so a reward can be corrected or, with null, taken back. */
export function recordReward(acting: Acting, id: number, reward: number | null): void {
  const { store, actor } = acting;
  const scope = scopeOf(actor);
  store.write(() => {
    const participantId = store.value<number>(
      `SELECT p.id FROM suggestions s JOIN participants p ON p.id = s.participant_id WHERE s.id = :id AND ${scope.sql}`,
      { ...scope.parameters, id },
    );
    if (participantId === undefined) throw new UserError(`There is no suggestion ${id}.`, 'NOT_FOUND');
    store.run('UPDATE suggestions SET reward = ? WHERE id = ?', reward, id);
    audit(acting, 'suggestion.rewarded', participantId, { suggestion: id });
  });
}
