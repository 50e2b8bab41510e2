import type { MessageInstance } from 'twilio/lib/rest/api/v2010/account/message.js';
import { z } from 'zod';
import { describeIssues, UserError } from '../../common/errors.ts';
import type { Instant } from '../../common/time.ts';
import type { Services } from '../../rpc/host.ts';
import type { Failure, OutgoingText, ProviderText, SendResult } from './channel.ts';
import { failureOfCode, failureOfRequest } from './twilio-errors.ts';

export const TwilioAccount = z.object({
  accountSid: z
    .string()
    .trim()
    .regex(/^AC[0-9a-f]{32}$/i, 'The account SID is AC followed by 32 letters and digits.'),
  authToken: z.string().trim().min(1, 'The auth token is empty.'),
  sender: z
    .string()
    .trim()
    .regex(
      /^(\+\d{7,15}|MG[0-9a-f]{32})$/i,
      'The sender is a number such as +15005550006, or a Messaging Service SID.',
    ),
  /** The numbers of a Messaging Service. Without them, replies are picked out of all the account's texts. */
  numbers: z
    .array(
      z
        .string()
        .trim()
        .regex(/^\+\d{7,15}$/, 'Write each number as +15005550006.'),
    )
    .max(50)
    .default([]),
});
export type TwilioAccount = z.infer<typeof TwilioAccount>;

export const twilioSecretName = (studyUid: string): string => `twilio:${studyUid}`;

/** From the environment, or else from the keychain. */
export async function twilioAccount({ env, secrets }: Services, studyUid: string): Promise<TwilioAccount | undefined> {
  if (env.TWILIO_ACCOUNT_SID) {
    const sender = env.TWILIO_MESSAGING_SERVICE_SID ?? env.TWILIO_FROM ?? '';
    const account = TwilioAccount.safeParse({
      accountSid: env.TWILIO_ACCOUNT_SID,
      authToken: env.TWILIO_AUTH_TOKEN ?? '',
      sender,
      numbers: env.TWILIO_FROM?.split(','),
    });
    if (!account.success)
      throw new UserError(`Check the TWILIO_ settings in the environment. ${describeIssues(account.error.issues)}`);
    return account.data;
  }
  const saved = await secrets.get(twilioSecretName(studyUid));
  return saved === undefined ? undefined : TwilioAccount.parse(JSON.parse(saved));
}

const MAX_VALIDITY_SECONDS = 36_000;
const NOT_CANCELLABLE = 30409;

const STATUSES: Partial<Record<MessageInstance['status'], ProviderText['status']>> = {
  scheduled: 'scheduled',
  delivered: 'delivered',
  read: 'delivered',
  canceled: 'cancelled',
  failed: 'failed',
  undelivered: 'failed',
};

function toText({
  sid,
  from,
  to,
  dateSent,
  body,
  dateCreated,
  direction,
  status,
  errorCode,
}: MessageInstance): ProviderText {
  const known = direction === 'inbound' ? 'received' : (STATUSES[status] ?? 'under-way');
  const failure = known === 'failed' ? failureOfCode(errorCode ?? 30008) : undefined;
  return {
    id: sid,
    sentAt: Number(dateSent ?? dateCreated),
    from,
    to,
    body: body ?? '',
    createdAt: Number(dateCreated),
    status: known,
    failure,
  };
}

/** A failed request, with nothing of the request in it. */
export class TwilioError extends UserError {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(
      failure.outcome === 'halt' || failure.outcome === 'rejected'
        ? failure.reason
        : 'Twilio could not be reached. Check the network.',
    );
    this.failure = failure;
  }
}

function fail(error: unknown): never {
  throw new TwilioError(failureOfRequest(error));
}

const unlessGone = (error: unknown) => ((error as { status?: number }).status === 404 ? undefined : fail(error));

export type TwilioChannel = Awaited<ReturnType<typeof twilioChannel>>;

export async function twilioChannel({ accountSid, authToken, sender, numbers }: TwilioAccount, env: Services['env']) {
  const { default: twilio } = await import('twilio');
  // The SDK's debug log, which the environment can turn on, prints each request.
  const client = twilio(accountSid, authToken, {
    timeout: Number(env.KAIROS_TWILIO_TIMEOUT_MS) || undefined,
    logLevel: 'silent',
  });
  if (env.KAIROS_TWILIO_URL) {
    // Anywhere else, this setting would hand the token to a stranger.
    if (URL.parse(env.KAIROS_TWILIO_URL)?.hostname !== '127.0.0.1')
      throw new UserError('KAIROS_TWILIO_URL must be an address on 127.0.0.1.');
    client.api.baseUrl = env.KAIROS_TWILIO_URL;
  }
  const canSchedule = !sender.startsWith('+');
  const ownNumbers = canSchedule ? numbers : [sender];
  const isOurs = ({ direction, from, to, messagingServiceSid }: MessageInstance) =>
    messagingServiceSid === sender || ownNumbers.includes(direction === 'inbound' ? to : from);

  const list = async (filter: { to?: string; from?: string; dateSentAfter?: Date }) =>
    (await client.messages.list({ ...filter, pageSize: 1000 }).catch(fail)).filter(isOurs).map(toText);

  /** Undefined where Twilio no longer knows it. */
  const fetch = (id: string) => client.messages(id).fetch().then(toText, unlessGone);

  return {
    canSchedule,
    fetch,
    list,

    send: ({ to, body, validForSeconds, sendAt }: OutgoingText): Promise<SendResult> =>
      client.messages
        .create({
          to,
          body,
          ...(canSchedule ? { messagingServiceSid: sender } : { from: sender }),
          ...(sendAt !== undefined && { scheduleType: 'fixed', sendAt: new Date(sendAt) }),
          validityPeriod: Math.max(1, Math.min(MAX_VALIDITY_SECONDS, Math.floor(validForSeconds))),
        })
        .then((message): SendResult => ({ outcome: 'accepted', text: toText(message) }), failureOfRequest),

    /** Returns the text as it now stands, which is not cancelled where it had already left. */
    cancel: (id: string) =>
      client
        .messages(id)
        .update({ status: 'canceled' })
        .then(toText, (error: unknown) =>
          (error as { code?: number }).code === NOT_CANCELLABLE ? fetch(id) : unlessGone(error),
        ),

    redact: (id: string) => client.messages(id).update({ body: '' }).then(toText, unlessGone),

    /** Scheduled texts included, which a date filter would hide. Their place in a listing is unknown, so only a whole page of older texts ends it. */
    async createdSince(since: Instant): Promise<ProviderText[]> {
      const texts: ProviderText[] = [];
      let page = await client.messages.page({ pageSize: 1000 }).catch(fail);
      for (;;) {
        const recent = page.instances.filter(({ dateCreated }) => Number(dateCreated) >= since);
        texts.push(...recent.filter(isOurs).map(toText));
        if (recent.length === 0 || !page.nextPageUrl) return texts;
        page = await client.messages.getPage(page.nextPageUrl).catch(fail);
      }
    },

    /** Oldest first. */
    async received(since: Instant): Promise<ProviderText[]> {
      const lists = await Promise.all(
        (ownNumbers.length > 0 ? ownNumbers : [undefined]).map((to) => list({ to, dateSentAfter: new Date(since) })),
      );
      // Times are whole seconds, so the order of the listing settles ties.
      return lists
        .flatMap((texts) => texts.filter(({ status }) => status === 'received').reverse())
        .sort((a, b) => a.createdAt - b.createdAt);
    },

    async checkCredentials(): Promise<void> {
      await client.messages.list({ limit: 1 }).catch(fail);
    },
  };
}
