import { DAILY_FIGURES, type DailyFigure } from '../../main/common/measures.ts';

export const MEASURE_OPTIONS = Object.entries(DAILY_FIGURES).map(([value, { label }]) => ({
  value: value as DailyFigure,
  label: label as string,
}));
