import { isoDate, LocalTime } from '../../main/common/time.ts';

export const daysFromToday = (days: number): string =>
  isoDate(new LocalTime(new Intl.DateTimeFormat().resolvedOptions().timeZone).dayOf(Date.now()) + days);
