import { DAILY_FIGURES } from '../common/measures.ts';
import { spanOn } from '../common/protocol/plan.ts';
import { isoDate } from '../common/time.ts';
import type { Cell, ExportTable, Feature } from '../rpc/feature.ts';
import { isBehind } from '../study/changes.ts';
import { phaseSpans } from '../study/phases.ts';
import { rowsByPerson } from '../study/tables.ts';
import { dailyJob, dailyOf, dailyStage } from './daily.ts';
import { locationsTable } from './locations.ts';

const dailyTable: ExportTable = {
  name: 'daily',
  description: 'One row for each person and day with data. An empty cell means no data, not zero',
  columns: () => [
    { name: 'participant', description: 'Participant id' },
    { name: 'date', description: "The day, in the participant's zone" },
    { name: 'phase', description: 'The phase on that day' },
    ...Object.entries(DAILY_FIGURES).map(([name, { label, unit }]) => ({ name, description: `${label} (${unit})` })),
    ...Object.entries(DAILY_FIGURES).map(([name, { label }]) => ({
      name: `${name}_observed_hours`,
      description: `${label}: hours of the day with any record`,
    })),
  ],
  rows: rowsByPerson((store, person) => {
    const spans = phaseSpans(store, person.id);
    return Array.from(
      Map.groupBy(dailyOf(store, person.id), ({ day }) => day),
      ([day, values]) => {
        const row: Record<string, Cell> = { date: isoDate(day), phase: spanOn(spans, day)?.phase };
        for (const { figure, value, observedHours } of values) {
          row[figure] = Math.round(value * 1000) / 1000;
          row[`${figure}_observed_hours`] = observedHours;
        }
        return row;
      },
    );
  }),
};

export const observationsFeature: Feature = {
  jobs: [dailyJob],
  steps: [
    {
      name: 'daily',
      stage: 'refresh',
      run: ({ store, run }) => (isBehind(store, dailyStage) ? run(dailyJob, undefined) : undefined),
    },
  ],
  tables: [dailyTable, locationsTable],
};
