import { MINUTE, type Instant } from '../common/time.ts';
import type { ExportTable, Feature } from '../rpc/feature.ts';
import { isBehind } from '../study/changes.ts';
import { rowsByPerson } from '../study/tables.ts';
import { evaluateJob } from './evaluate.ts';
import { forecastStage, refreshModelsJob, trainJob } from './training.ts';

const forecastsTable: ExportTable = {
  name: 'forecasts',
  description: 'Each forecast of the next event',
  columns: () => [
    { name: 'participant', description: 'Participant id' },
    { name: 'time', description: 'The event that the forecast follows' },
    { name: 'made_at', description: 'When the forecast was made' },
    { name: 'model', description: 'The model that made it' },
    { name: 'predicted_minutes', description: 'Minutes until the next event' },
    { name: 'predicted_time', description: 'When the next event was expected' },
  ],
  rows: rowsByPerson((store, { id, local }) =>
    store
      .all<{ after: Instant; made: Instant; model: string; minutes: number }>(
        'SELECT after_at AS after, made_at AS made, model, minutes FROM forecasts WHERE participant_id = ? ORDER BY after_at',
        id,
      )
      .map(({ after, made, model, minutes }) => ({
        time: local.isoText(after),
        made_at: local.isoText(made),
        model,
        predicted_minutes: Math.round(minutes * 10) / 10,
        predicted_time: local.isoText(after + minutes * MINUTE),
      })),
  ),
};

export const forecastsFeature: Feature = {
  jobs: [trainJob, refreshModelsJob, evaluateJob],
  steps: [
    {
      name: 'models',
      stage: 'refresh',
      run: ({ store, run }) => (isBehind(store, forecastStage) ? run(refreshModelsJob, undefined) : undefined),
    },
  ],
  tables: [forecastsTable],
};
