import { MINUTE, type Instant } from '../common/time.ts';
import type { StepEnvironment } from '../rpc/feature.ts';
import type { Store } from '../store/store.ts';
import { raiseFlag } from '../study/flags.ts';
import { personById, type Person } from '../study/people.ts';
import { currentProtocol } from '../study/protocols.ts';
import { readSetting, readStudy, writeSetting } from '../study/study.ts';
import type { SendResult } from './channels/channel.ts';
import { twilioAccount, twilioChannel } from './channels/twilio.ts';
import { nextQuietHours } from './gate.ts';
import { dueMessages, markAttempted, postpone, settle, verdictFor, type QueuedMessage } from './outbox.ts';

const PRACTICE_PER_PASS = 200;
const CONCURRENT_SENDS = 8;
const RETRY_AFTER = MINUTE;

export const HALT_SETTING = 'sending halted';

/** Asks the gate again, and takes the messages that pass. The caller commits this before anything leaves. */
function claim(store: Store, messages: QueuedMessage[], now: Instant) {
  const claimed: (QueuedMessage & { person: Person })[] = [];
  for (const message of messages) {
    const person = personById(store, message.participantId)!;
    const verdict = verdictFor(store, person, message, now, 'sending');
    if (verdict.outcome === 'refuse') settle(store, message.id, 'refused', verdict.reason);
    else if (verdict.outcome === 'wait') postpone(store, message.id, verdict.at);
    else {
      markAttempted(store, message.id, now);
      claimed.push({ ...message, person });
    }
  }
  return claimed;
}

export function deliverPractice(store: Store, now: Instant): 'more' | undefined {
  if (dueMessages(store, 'practice', now, 1).length === 0) return undefined;
  store.write(() => {
    for (const { id } of claim(store, dueMessages(store, 'practice', now, PRACTICE_PER_PASS), now))
      settle(store, id, 'sent');
  });
  return 'more';
}

function settleForCoach(
  store: Store,
  message: { id: number; participantId: number },
  state: 'failed' | 'uncertain',
  reason: string,
  now: Instant,
) {
  settle(store, message.id, state, reason);
  raiseFlag(store, message.participantId, { kind: `send-${state}`, key: String(message.id), reason }, now);
}

function record(store: Store, message: QueuedMessage & { person: Person }, result: SendResult, now: Instant): void {
  switch (result.outcome) {
    case 'accepted':
      return settle(store, message.id, 'sent', null, result.providerId);
    case 'busy':
      return postpone(store, message.id, now + RETRY_AFTER);
    case 'halt':
      writeSetting(store, HALT_SETTING, result.reason);
      return postpone(store, message.id, now);
    case 'opted-out':
      store.run('INSERT OR IGNORE INTO opt_outs VALUES (?, ?)', message.person.phone, now);
      return settle(store, message.id, 'refused', 'Has opted out of texts');
    case 'rejected':
      return settleForCoach(store, message, 'failed', result.reason, now);
    case 'uncertain':
      return settleForCoach(store, message, 'uncertain', result.reason, now);
  }
}

/** Passes never overlap, so a message that is still `sending` when one begins was cut off. It is never sent again. */
function settleInterrupted(store: Store, now: Instant): void {
  const sql = "SELECT id, participant_id AS participantId FROM messages WHERE state = 'sending'";
  for (const message of store.all<{ id: number; participantId: number }>(sql)) {
    store.write(() =>
      settleForCoach(
        store,
        message,
        'uncertain',
        'Kairos stopped while sending, so the text may or may not have gone.',
        now,
      ),
    );
  }
}

export async function deliverTexts(environment: StepEnvironment): Promise<'more' | undefined> {
  const { store, clock, env, holdsLease } = environment;
  settleInterrupted(store, clock());
  const maySend = () => readStudy(store).live && readSetting(store, HALT_SETTING) === undefined && holdsLease();
  if (dueMessages(store, 'sms', clock(), 1).length === 0 || !maySend()) return undefined;

  const account = await twilioAccount(environment, readStudy(store).uid);
  if (!account) throw new Error('Texts are waiting, but Twilio is not connected on this computer.');
  const channel = await twilioChannel(account, env);

  const now = clock();
  const claimed = store.write(
    () => (maySend() ? claim(store, dueMessages(store, 'sms', now, CONCURRENT_SENDS), now) : []),
    { durable: true },
  );
  const { quietHours } = currentProtocol(store).messaging;
  const results = await Promise.all(
    claimed.map(({ person, body, expiresAt }) => {
      // Twilio may queue a text for hours. It must drop this one before quiet hours begin.
      const validUntil = Math.min(expiresAt, nextQuietHours(person.local, quietHours, now));
      return channel.send({ to: person.phone!, body, validForSeconds: (validUntil - now) / 1000 });
    }),
  );
  store.write(() => claimed.forEach((message, index) => record(store, message, results[index]!, clock())));
  return results.some(({ outcome }) => outcome === 'busy') ? undefined : 'more';
}
