import type { Instant } from '../common/time.ts';
import type { Services } from '../rpc/host.ts';
import type { Store } from '../store/store.ts';
import { channelOf, inParallel } from './link.ts';

type Connected = Services & { store: Store };

/** Twilio's ids for all of someone's texts, in either direction. */
export const twilioTraces = (store: Store, participantId: number): string[] =>
  store
    .column<string | null>(
      `SELECT provider_id FROM messages WHERE participant_id = :id
       UNION SELECT earlier_provider_id FROM messages WHERE participant_id = :id
       UNION SELECT provider_id FROM inbound WHERE participant_id = :id`,
      { id: participantId },
    )
    .filter((id) => id !== null);

/** Cancels what Twilio still holds, and blanks each text in its log. Returns the ids that are left to do. */
export async function eraseAtTwilio(environment: Connected, ids: string[]): Promise<string[]> {
  const left = new Set(ids);
  const channel = await channelOf(environment, environment.store).catch(() => undefined);
  if (!channel) return ids;
  async function erase(id: string) {
    if ((await channel!.fetch(id))?.status === 'scheduled') await channel!.cancel(id);
    await channel!.redact(id);
    left.delete(id);
  }
  await inParallel(ids, (id) => erase(id).catch(() => {}));
  return [...left];
}

/** The texts that have gone out since an instant. */
export async function* textsAtTwilioSince(environment: Connected, since: Instant) {
  const channel = await channelOf(environment, environment.store);
  for (const { to, body, sentAt, status } of await channel.list({ dateSentAfter: new Date(since) }))
    if (status !== 'received' && status !== 'cancelled') yield { to, body, sentAt };
}
