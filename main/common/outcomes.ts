/** Daily figures that stages after the daily totals work out and store. */
export const OUTCOME_FIGURES = {} as const;
