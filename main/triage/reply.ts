import { UserError } from '../common/errors.ts';
import { enqueue } from '../nudges/outbox.ts';
import type { Acting } from '../rpc/actor.ts';
import { dismissFlag, openFlags } from '../study/flags.ts';
import type { Person } from '../study/people.ts';
import { recordContact } from './contacts.ts';
import { OTHER_TIER, tierOf } from './ranking.ts';

/** Texts someone from the queue, which deals with the flags that the coach saw, apart from a safety flag. */
export function replyFromQueue(acting: Acting, person: Person, text: string, lastFlag: number): void {
  const { store, now } = acting;
  store.write(() => {
    const seen = openFlags(store, person.id).filter(({ id }) => id <= lastFlag);
    if (seen.length === 0)
      throw new UserError(`Someone else has just dealt with ${person.code}. Your text was not sent.`, 'CONFLICT');
    const verdict = enqueue(store, person, { cause: `coach:${now}`, kind: 'logistics', body: text }, now);
    if (verdict.outcome === 'refuse') throw new UserError(`The text cannot be sent. ${verdict.reason}.`);
    const routine = seen.filter(({ kind }) => tierOf(kind) === OTHER_TIER);
    for (const flag of routine) dismissFlag(store, person.id, flag, now);
    recordContact(acting, person, { kind: 'reply', text, usesCapacity: routine.length === seen.length });
  });
}
