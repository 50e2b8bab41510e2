import { MODEL_NAMES, type ModelName } from '../common/protocol/forecasts.ts';
import { seededRandom } from '../common/random.ts';
import { FIRST_DAY } from '../common/time.ts';
import { defineJob, type JobEnvironment } from '../jobs/job.ts';
import type { Actor } from '../rpc/actor.ts';
import { audit } from '../study/audit.ts';
import { catchUp, refreshPeople, type Refresh, type Stage } from '../study/changes.ts';
import { matchingIds } from '../study/listing.ts';
import { currentProtocol } from '../study/protocols.ts';
import { readStudy } from '../study/study.ts';
import { entriesOf, textField } from '../trackers/entries.ts';
import { intervalsOf, occasionsOf } from './intervals.ts';
import { MODELS } from './models/index.ts';
import { modelSummary, type Backtest } from './review.ts';
import { foldsOf, validate } from './validation.ts';

export const forecastStage: Stage = { name: 'forecasts' };

const tenths = (value: number) => Math.round(value * 10) / 10;

function trainer({ store, now }: JobEnvironment, requested: readonly ModelName[], onPerson: () => void): Refresh {
  const { tracker, label, bins, maxGapMinutes, minIntervals } = currentProtocol(store).forecasts;
  const { seed } = readStudy(store);
  // The median is the baseline that every model must beat, and so comes first and wins ties.
  const models = [...new Set<ModelName>(['median', ...requested])];

  return (person) => {
    onPerson();
    const events = entriesOf(store, person.id)
      .filter(
        (entry) => entry.tracker === tracker && (label === null || textField(entry, 'label') === label.toLowerCase()),
      )
      .map((entry) => ({
        at: entry.at,
        wall: person.local.wallTime(entry.at),
        location: textField(entry, 'location')?.toLowerCase() ?? '',
      }));
    const occasions = occasionsOf(events);
    const intervals = intervalsOf(occasions, maxGapMinutes);
    if (intervals.length < minIntervals) {
      return () =>
        store.run(
          'INSERT OR REPLACE INTO personal_models (participant_id, trained_at, intervals) VALUES (?, ?, ?)',
          person.id,
          now,
          intervals.length,
        );
    }

    const folds = foldsOf(intervals, 'forward');
    const settings = (model: ModelName) => ({ bins, random: seededRandom(seed, person.id, 'model', model) });
    const results = models.map((model) => ({ model, ...validate(model, folds, settings(model)) }));
    const best = results.reduce((leader, result) => (result.error < leader.error ? result : leader));
    const heldOut = folds.flatMap(({ test }) => test);
    const backtest: Backtest = {
      at: heldOut.map(({ at }) => at),
      wall: heldOut.map(({ wall }) => wall),
      actual: heldOut.map(({ minutes }) => tenths(minutes)),
      predicted: Object.fromEntries(results.map(({ model, predictions }) => [model, predictions.map(tenths)])),
    };
    const errors = Object.fromEntries(results.map(({ model, error }) => [model, error]));
    const latest = occasions.at(-1)!;
    const minutes = Math.max(0, MODELS[best.model](intervals, settings(best.model))(latest));

    return () => {
      const values = [best.model, best.error, errors.median, JSON.stringify(errors), JSON.stringify(backtest)];
      store.run(
        'INSERT OR REPLACE INTO personal_models VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
        person.id,
        now,
        intervals.length,
        ...values,
      );
      store.run(
        'INSERT OR REPLACE INTO forecasts VALUES (?, ?, ?, ?, ?)',
        person.id,
        latest.at,
        now,
        best.model,
        minutes,
      );
    };
  };
}

export const refreshModelsJob = defineJob('forecasts.refresh', (_: void, environment) =>
  catchUp(
    environment.store,
    forecastStage,
    trainer(environment, MODEL_NAMES, () => environment.progress('Training models')),
  ),
);

export const trainJob = defineJob(
  'forecasts.train',
  ({ models, actor }: { models: ModelName[]; actor: Actor }, environment) => {
    const acting = { store: environment.store, now: environment.now, actor };
    const people = matchingIds(acting).map((id) => ({ id, fromDay: FIRST_DAY }));
    let done = 0;
    refreshPeople(
      acting.store,
      people,
      trainer(environment, models, () => environment.progress('Training models', done++ / people.length)),
    );
    audit(acting, 'models.trained', undefined, { models });
    return modelSummary(acting);
  },
);
