import { z } from 'zod';
import { describeIssues, UserError } from '../../common/errors.ts';
import type { Services } from '../../rpc/host.ts';
import type { Channel, SendResult } from './channel.ts';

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
    });
    if (!account.success)
      throw new UserError(`Check the TWILIO_ settings in the environment. ${describeIssues(account.error.issues)}`);
    return account.data;
  }
  const saved = await secrets.get(twilioSecretName(studyUid));
  return saved === undefined ? undefined : TwilioAccount.parse(JSON.parse(saved));
}

const HALTING: Record<number, string> = {
  20003: 'Twilio refused the account SID or auth token.',
  21212: 'The sender is not a valid number.',
  21606: 'The sender is not a number on this Twilio account that can send texts.',
  30002: 'The Twilio account is suspended.',
  30032: 'The toll-free sender is not verified.',
  30034: 'The sender is not registered for US 10DLC.',
};

const REJECTING: Record<number, string> = {
  21211: 'The phone number is not valid. Check it with the participant.',
  21408: "Texts to this country are switched off in Twilio's geographic permissions.",
  21612: 'Twilio cannot reach this number from the sender.',
  21614: 'This number cannot receive texts. Ask for a mobile number.',
  21617: 'The text is too long.',
};

const NEVER_CONNECTED = new Set<unknown>(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'ENETUNREACH']);

/** Reads only the status and code, because the SDK's network errors contain the Authorization header. */
function resultOfFailure(error: unknown): Exclude<SendResult, { outcome: 'accepted' }> {
  const { status, code } = error as { status?: number; code?: number | string };
  if (status === 429 || code === 21611 || NEVER_CONNECTED.has(code)) return { outcome: 'busy' };
  if (!status || status >= 500)
    return { outcome: 'uncertain', reason: 'Twilio did not answer, so the text may or may not have gone.' };
  if (code === 21610) return { outcome: 'opted-out' };
  const halting = HALTING[status === 401 ? 20003 : Number(code)];
  if (halting) return { outcome: 'halt', reason: halting };
  return {
    outcome: 'rejected',
    reason: REJECTING[Number(code)] ?? `Twilio refused the text with error ${code ?? status}.`,
  };
}

const MAX_VALIDITY_SECONDS = 36_000;

export async function twilioChannel({ accountSid, authToken, sender }: TwilioAccount, env: Services['env']) {
  const { default: twilio } = await import('twilio');
  const client = twilio(accountSid, authToken);
  if (env.KAIROS_TWILIO_URL) {
    // Anywhere else, this setting would hand the token to a stranger.
    if (URL.parse(env.KAIROS_TWILIO_URL)?.hostname !== '127.0.0.1')
      throw new UserError('KAIROS_TWILIO_URL must be an address on 127.0.0.1.');
    client.api.baseUrl = env.KAIROS_TWILIO_URL;
  }

  const send: Channel['send'] = ({ to, body, validForSeconds }) =>
    client.messages
      .create({
        to,
        body,
        ...(sender.startsWith('+') ? { from: sender } : { messagingServiceSid: sender }),
        validityPeriod: Math.max(1, Math.min(MAX_VALIDITY_SECONDS, Math.floor(validForSeconds))),
      })
      .then(({ sid }): SendResult => ({ outcome: 'accepted', providerId: sid }), resultOfFailure);

  async function checkCredentials(): Promise<void> {
    await client.messages.list({ limit: 1 }).catch((error: unknown) => {
      const result = resultOfFailure(error);
      throw new UserError(
        result.outcome === 'halt' ? result.reason : 'Twilio could not be reached. Check the network and try again.',
      );
    });
  }

  return { send, checkCredentials };
}
