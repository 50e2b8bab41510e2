import { countOf } from '../../main/common/words.ts';
import type { Evidence } from '../../main/suggestions/arms.ts';
import { formatDate } from '../components/format.ts';

export const POOL_LABELS = { activity: 'Activity', meal: 'Meal', snack: 'Snack' };

export function describeEvidence({ times, lastDate, minutes, kcal }: Evidence): string {
  const usually = [minutes !== null && `${minutes} min`, kcal !== null && `${kcal} kcal`].filter(Boolean).join(', ');
  return `Logged ${countOf(times, 'time')}, last on ${formatDate(lastDate)}.${usually && ` Usually ${usually}.`}`;
}
