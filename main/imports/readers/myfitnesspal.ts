import { accountOf } from '../../observations/sources.ts';
import { DIARY_COLUMNS, diaryRows } from './food-diary.ts';
import { tableReader } from './table-reader.ts';

export const myFitnessPal = tableReader({
  label: 'MyFitnessPal',
  mentions: /calories|kilojoules/i,
  columns: DIARY_COLUMNS,
  matches: ({ has }) =>
    has('date', 'meal') && (has('kcal') || has('kilojoules')) && (has('fat') || has('protein')) && !has('food'),
  read: (sink) => diaryRows(sink, accountOf('MyFitnessPal', 'meal totals')),
});
