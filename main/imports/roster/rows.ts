import { describeIssues, UserError } from '../../common/errors.ts';
import { checkedAttribute } from '../../common/protocol/attributes.ts';
import type { Protocol } from '../../common/protocol/protocol.ts';
import { ParticipantCode } from '../../common/schemas.ts';
import { DAY, knownZone } from '../../common/time.ts';
import { quoted } from '../../common/words.ts';
import type { Details } from '../../study/participants.ts';
import { phoneNumber } from '../../study/phones.ts';
import { cellAt } from '../tables/columns.ts';
import type { Conventions } from '../tables/conventions.ts';
import { readWrittenTime } from '../tables/dates.ts';
import { readNumber } from '../tables/numbers.ts';
import { attributeField } from './columns.ts';

export type RosterColumns = Partial<Record<string, number>>;

const MAX_CELL_LENGTH = 200;

function consentFrom(text: string): boolean {
  const answer = text.normalize('NFKC').replace(/\.0?$/, '');
  if (/^(y|yes|true|1|x|✓|✔|checked|agreed|consented|opted in)$/i.test(answer)) return true;
  if (/^(n|no|false|0|unchecked|declined|refused|opted out)$/i.test(answer)) return false;
  throw new UserError(`Consent to texts is ${quoted(text)}; write yes or no.`);
}

export function rosterCode(cells: string[], columns: RosterColumns): string {
  const code = ParticipantCode.safeParse(cellAt(cells, columns.id) ?? '');
  if (!code.success) throw new UserError(describeIssues(code.error.issues));
  if (/^((grand |sub)?totals?|sum):?$|^```/i.test(code.data))
    throw new UserError(`${quoted(code.data)} is not a participant.`);
  return code.data;
}

/** An empty cell leaves a detail as it is. `currentZone` places a phone number where the row has no zone. */
export function rosterDetails(
  cells: string[],
  columns: RosterColumns,
  protocol: Protocol,
  conventions: Conventions,
  currentZone: string,
): Details {
  function read<Value>(field: string, convert: (text: string) => Value): Value | undefined {
    const text = cellAt(cells, columns[field]);
    if (text && text.length > MAX_CELL_LENGTH)
      throw new UserError(`${quoted(text)} is over ${MAX_CELL_LENGTH} characters long.`);
    return text === undefined ? undefined : convert(text);
  }
  const line = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

  const zone = read('timezone', (text) => {
    const known = knownZone(text);
    if (!known) throw new UserError(`${quoted(text)} is not a time zone. Use a name such as America/New_York.`);
    return known;
  });
  const startDay = read('start', (text) => {
    const day = Math.floor((readWrittenTime(text, conventions.dateOrder)?.wall ?? NaN) / DAY);
    if (!(day > 7000 && day < 50_000)) throw new UserError(`The start date ${quoted(text)} is not a possible date.`);
    return day;
  });
  const attributes = protocol.attributes.flatMap((attribute) => {
    const value = read(attributeField(attribute.key), (text) => {
      const number = attribute.type === 'number' ? readNumber(text, conventions.decimalMark) : NaN;
      return checkedAttribute(attribute, Number.isNaN(number) ? text : number);
    });
    return value === undefined ? [] : [[attribute.key, value] as const];
  });

  return {
    name:
      read('name', line) ?? ([read('firstName', line), read('lastName', line)].filter(Boolean).join(' ') || undefined),
    phone: read('phone', (text) => phoneNumber(text.normalize('NFKC').replace(/\.0$/, ''), zone ?? currentZone)),
    zone,
    startDay,
    coach: read('coach', line),
    smsConsent: read('smsConsent', consentFrom),
    attributes: Object.fromEntries(attributes),
  };
}
