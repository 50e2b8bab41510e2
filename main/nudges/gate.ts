import type { MessagingSettings } from '../common/protocol/messaging.ts';
import { MESSAGE_KIND_LABELS, type MessageKind, type Phase } from '../common/protocol/phases.ts';
import type { Protocol } from '../common/protocol/protocol.ts';
import { minuteFromClockText, type Instant, type LocalTime } from '../common/time.ts';
import { standingOf, type Person } from '../study/people.ts';

export type Recipient = {
  person: Person;
  optedOut: boolean;
  phaseAt(at: Instant): Phase | undefined;
  /** The messages that count towards their caps, from `from` up to `to`. */
  messagesBetween(from: Instant, to: Instant): number;
};

export type Verdict = { outcome: 'send' | 'wait'; at: Instant } | { outcome: 'refuse'; reason: string };

/** The first instant from `at` on that is outside quiet hours. */
export function afterQuietHours(
  local: LocalTime,
  { start, end }: MessagingSettings['quietHours'],
  at: Instant,
): Instant {
  const [from, to, minute] = [minuteFromClockText(start), minuteFromClockText(end), local.minuteOf(at)];
  const quiet = from < to ? minute >= from && minute < to : minute >= from || minute < to;
  return quiet ? Math.max(at, local.instantOf(local.dayOf(at) + Number(minute >= to), to)) : at;
}

/** When quiet hours next begin, for an instant outside them. */
export function nextQuietHours(local: LocalTime, { start }: MessagingSettings['quietHours'], at: Instant): Instant {
  const from = minuteFromClockText(start);
  return local.instantOf(local.dayOf(at) + Number(local.minuteOf(at) >= from), from);
}

function refusalOfKind(
  { person, phaseAt }: Recipient,
  kind: MessageKind,
  protocol: Protocol,
  at: Instant,
): string | undefined {
  const what = `${MESSAGE_KIND_LABELS[kind].toLowerCase()} messages`;
  const arm = protocol.arms.find(({ key }) => key === person.arm);
  if (arm ? !arm.messages.includes(kind) : protocol.arms.length > 0 && kind !== 'logistics')
    return `Their arm does not get ${what}`;
  const standing = standingOf(person, at);
  if (standing === 'waiting')
    return protocol.messaging.beforeStart.some((allowed) => allowed === kind) ? undefined : 'Has not started yet';
  const phase = phaseAt(at);
  if (phase) return phase.messages.includes(kind) ? undefined : `${phase.name} does not allow ${what}`;
  if (kind === 'logistics') return undefined;
  return standing === 'finished' ? 'Has finished the study' : 'Is not in a phase yet';
}

function refusal(recipient: Recipient, kind: MessageKind, protocol: Protocol, at: Instant): string | undefined {
  const { person } = recipient;
  if (person.status === 'withdrawn') return 'Has withdrawn';
  if (recipient.optedOut) return 'Has opted out of texts';
  if (!person.phone) return 'Has no phone number';
  if (!person.smsConsent) return 'Has not agreed to texts';
  if (person.status === 'paused') return 'Is paused';
  const ofKind = refusalOfKind(recipient, kind, protocol, at);
  if (ofKind) return ofKind;

  const { maxPerDay, maxPerWeek } = protocol.messaging;
  const day = person.local.dayOf(at);
  const since = (firstDay: number) =>
    recipient.messagesBetween(person.local.instantOf(firstDay), person.local.instantOf(day + 1));
  if (since(day) >= maxPerDay) return "Has reached the day's limit of messages";
  return since(day - 6) >= maxPerWeek ? "Has reached the week's limit of messages" : undefined;
}

/** The one gate. Every message passes it when it is queued, and again when it is sent. */
export function judge(
  recipient: Recipient,
  message: { kind: MessageKind; expiresAt?: Instant },
  protocol: Protocol,
  now: Instant,
): Verdict {
  // A message that has to wait is judged at the moment when it would go.
  const at = afterQuietHours(recipient.person.local, protocol.messaging.quietHours, now);
  const reason =
    refusal(recipient, message.kind, protocol, at) ??
    (at >= (message.expiresAt ?? Infinity) ? 'Expired before it could be sent' : undefined);
  return reason ? { outcome: 'refuse', reason } : { outcome: at === now ? 'send' : 'wait', at };
}
