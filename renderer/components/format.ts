import { DAY, dayFromIso, type Day, type Instant } from '../../main/common/time.ts';

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
const shortDates = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const moments = new Map<string | undefined, Intl.DateTimeFormat>();

export const formatDay = (day: Day): string => dates.format(day * DAY);
export const formatShortDay = (day: Day): string => shortDates.format(day * DAY);
export const formatDate = (iso: string | null | undefined): string => (iso ? formatDay(dayFromIso(iso)) : '');

/** In the given zone, or else in this computer's. */
export function formatMoment(at: Instant, timeZone?: string): string {
  if (!moments.has(timeZone))
    moments.set(timeZone, new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short', timeZone }));
  return moments.get(timeZone)!.format(at);
}

export const formatPercent = (share: number): string =>
  share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;

/** Options for a Select, from a table of labels. */
export const optionsFrom = <Key extends string>(labels: Record<Key, string>) =>
  Object.entries<string>(labels).map(([value, label]) => ({ value: value as Key, label }));
