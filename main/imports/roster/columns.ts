import type { Attribute } from '../../common/protocol/attributes.ts';
import { PARTICIPANT_COLUMN, type ColumnNames } from '../tables/columns.ts';

export const attributeField = (key: string): string => `attribute:${key}`;

/** The names under which each roster field, and each of the study's attributes, is recognised. */
export function rosterColumnNames(attributes: Attribute[]): ColumnNames<string> {
  // oxfmt-ignore
  return {
    // In a roster, "participant" and "person" may head the names, so an explicit id comes first.
    id: [...PARTICIPANT_COLUMN.filter((name) => /id$|code$/.test(name)), ...PARTICIPANT_COLUMN, 'code', 'participant number', 'participant no'],
    name: ['name', 'full name', 'participant name', 'display name'],
    firstName: ['first name', 'given name', 'forename', 'first'],
    lastName: ['last name', 'family name', 'surname', 'last'],
    phone: ['mobile', 'mobile number', 'mobile phone', 'mobile no', 'cell', 'cell phone', 'cell number', 'phone', 'phone number', 'phone no', 'telephone', 'tel', 'sms number'],
    timezone: ['time zone', 'tz', 'zone'],
    start: ['start date', 'start', 'starts', 'start day', 'study start', 'date started', 'enrolment date', 'enrollment date'],
    smsConsent: ['sms consent', 'consent sms', 'consent to sms', 'consent to texts', 'text consent', 'texts consent', 'agreed to texts', 'sms opt in', 'sms ok', 'ok to text'],
    coach: ['coach', 'coach name', 'health coach', 'assigned coach', 'assigned to'],
    ...Object.fromEntries(attributes.map(({ key, name, unit = '' }) => [attributeField(key), [`${name} ${unit}`, `${key} ${unit}`, name, key]])),
  };
}
