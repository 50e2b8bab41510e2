import { MEASURES, type Sample } from '../common/measures.ts';
import { DAY } from '../common/time.ts';

const LONGEST_SLEEP = 2 * DAY;

/** Why no person could have produced this sample, if that is so. */
export function impossibleValue({ measure, start, end, values }: Sample): string | undefined {
  const { label, columns, required } = MEASURES[measure];
  if (!(end >= start)) return `${label}: it ends before it starts, or has no end.`;
  if (measure === 'sleep' && end - start > LONGEST_SLEEP) return `${label}: it lasts more than two days.`;
  if (measure === 'location' && values[0] === 0 && values[1] === 0)
    return `${label}: 0, 0 is what a phone writes when it has no position.`;
  for (let index = 0; index < columns.length; index++) {
    const column = columns[index]!;
    const value = values[index] ?? NaN;
    if (value < column[1] || value > column[2] || (index < required && Number.isNaN(value)))
      return `${label}: ${Number.isNaN(value) ? 'a blank' : value} is not a possible value for ${column[0]}.`;
  }
  return undefined;
}
