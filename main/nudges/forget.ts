import type { Services } from '../rpc/host.ts';
import type { Store } from '../store/store.ts';
import type { Person } from '../study/people.ts';
import { channelOf, inParallel } from './link.ts';
import { peopleWithPhone } from './states.ts';

/** Cancels what Twilio holds for someone, and blanks their texts in its log. Call it while they are still on record. */
export async function forgetAtTwilio(services: Services, store: Store, person: Person) {
  const own = store.all<{ phone: string; id: string | null; earlier: string | null; body: string }>(
    'SELECT phone, provider_id AS id, earlier_provider_id AS earlier, body FROM messages WHERE participant_id = ? AND phone IS NOT NULL',
    person.id,
  );
  const wrote = store.all<{ phone: string; body: string }>(
    "SELECT phone, body FROM inbound WHERE participant_id = ? AND channel = 'sms'",
    person.id,
  );
  const counts = { cancelled: 0, redacted: 0 };
  const phones = new Set([...own, ...wrote].map(({ phone }) => phone));
  if (phones.size === 0) return counts;

  const channel = await channelOf(services, store);
  const ids = new Set(own.flatMap(({ id, earlier }) => [id, earlier]));
  const bodies = new Set([...own.filter(({ id }) => !id), ...wrote].map(({ body }) => body));
  for (const phone of phones) {
    const isShared = peopleWithPhone(store, phone).some(({ id }) => id !== person.id);
    const listed = [...(await channel.list({ to: phone })), ...(await channel.list({ from: phone }))];
    const texts = new Map(
      listed.filter(({ id, body }) => !isShared || ids.has(id) || bodies.has(body)).map((text) => [text.id, text]),
    );
    // A listing can lag behind what was handed over a moment ago.
    for (const { id } of own.filter((row) => row.phone === phone && row.id && !texts.has(row.id))) {
      const text = await channel.fetch(id!);
      if (text) texts.set(text.id, text);
    }
    await inParallel([...texts.values()], async ({ id, status, body }) => {
      if (status === 'scheduled' && (await channel.cancel(id))?.status === 'cancelled') counts.cancelled++;
      if (body && (await channel.redact(id))) counts.redacted++;
    });
  }
  return counts;
}

/** Removes the texts that are filed under a number and under no participant. */
export function forgetNumber(store: Store, phone: string): void {
  store.run('DELETE FROM inbound WHERE phone = ? AND participant_id IS NULL', phone);
  store.run('DELETE FROM direct_texts WHERE phone = ?', phone);
}
