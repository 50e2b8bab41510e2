import { isNetwork, MODEL_NAMES, type ModelName } from '../common/protocol/forecasts.ts';
import { FIRST_DAY } from '../common/time.ts';
import { defineJob, type JobEnvironment } from '../jobs/job.ts';
import type { Actor } from '../rpc/actor.ts';
import type { Store } from '../store/store.ts';
import { audit } from '../study/audit.ts';
import { refreshPeople } from '../study/changes.ts';
import { matchingIds } from '../study/listing.ts';
import { peopleByIds } from '../study/people.ts';
import { currentProtocol } from '../study/protocols.ts';
import { readSetting, readStudy, writeSetting } from '../study/study.ts';
import { IN_SERVICE, pointOf, RUN_SETTING, saveBacktest, type Backtest, type Run } from './backtests.ts';
import { eventsOf, targetName } from './events.ts';
import { intervalsOf, occasionsOf } from './intervals.ts';
import { locatorFor } from './locations.ts';
import { backendFor } from './networks/tensorflow.ts';
import { cohortOf } from './pooling.ts';
import { modelSummary } from './review.ts';
import { catchUpShares, GAPS_REMEMBERED, modelRefresher } from './training.ts';
import { PEOPLE_AT_ONCE, validate } from './validation.ts';

const COUNTER_SETTING = 'forecast runs started';

/** The networks take most of the time, and drive no forecast. */
const MOST_PEOPLE_FOR_NETWORKS = 100;

type Request = { models?: ModelName[]; tune: boolean; actor: Actor };

export const defaultModels = (people: number): ModelName[] =>
  MODEL_NAMES.filter((model) => people <= MOST_PEOPLE_FOR_NETWORKS || !isNetwork(model));

function deleteBacktests(store: Store, from: number, to: number): void {
  const rows = store.column<number>('SELECT rowid FROM backtests WHERE run BETWEEN ? AND ?', from, to);
  store.bulk(rows, (row) => store.run('DELETE FROM backtests WHERE rowid = ?', row));
}

async function compare(
  { store, progress }: JobEnvironment,
  run: number,
  ids: number[],
  { models, tune }: Required<Request>,
) {
  const settings = currentProtocol(store).forecasts;
  const { bins, maxGapMinutes, minIntervals } = settings;
  const plan = { scheme: 'forward', design: { bins }, seed: readStudy(store).seed, tune } as const;
  const cohort = cohortOf(store);

  for (let first = 0; first < ids.length; first += PEOPLE_AT_ONCE) {
    const batch = ids.slice(first, first + PEOPLE_AT_ONCE);
    const people = store.read(() =>
      Array.from(peopleByIds(store, batch)).flatMap((person) => {
        const events = eventsOf(store, person, settings, locatorFor(store, person.id));
        const intervals = intervalsOf(occasionsOf(events), maxGapMinutes);
        return intervals.length >= minIntervals ? { key: person.id, intervals: intervals.slice(-GAPS_REMEMBERED) } : [];
      }),
    );
    for (const [index, model] of models.entries()) {
      const report = (done: number) =>
        progress('Training models', (first + (batch.length * (index + done)) / models.length) / ids.length);
      const results = await validate(model, people, plan, { maxGapMinutes, cohort, progress: report });
      store.bulk(results.entries(), ([person, { error, tested, predicted }]) => {
        const id = people[person]!.key;
        const backtest: Backtest = { points: tested.map((gap, at) => pointOf(gap, predicted[at]!)) };
        if (store.value('SELECT 1 FROM participants WHERE id = ?', id))
          saveBacktest(store, id, run, model, error, JSON.stringify(backtest));
      });
    }
  }
}

/** Compares models for everyone, forward in time. Nothing shows until one commit names the run, so a cancel loses nothing. */
export const trainJob = defineJob('forecasts.train', async (request: Request, environment) => {
  const { store, now, progress } = environment;
  const acting = { store, now, actor: request.actor };
  const ids = matchingIds(acting);
  const models = [...new Set<ModelName>(['median', ...(request.models ?? defaultModels(ids.length))])];
  const target = targetName(currentProtocol(store).forecasts);
  const id = store.write(() => {
    const next = (readSetting<number>(store, COUNTER_SETTING) ?? IN_SERVICE) + 1;
    writeSetting(store, COUNTER_SETTING, next);
    return next;
  });

  try {
    while (catchUpShares(environment));
    const backend = await backendFor(models);
    await compare(environment, id, ids, { ...request, models });
    progress('Saving models');
    store.write(() => {
      // A run that started later has finished first, and has swept this one's rows.
      if (id > (readSetting<Run>(store, RUN_SETTING)?.id ?? IN_SERVICE))
        writeSetting(store, RUN_SETTING, { id, at: now, target, backend } satisfies Run);
      audit(acting, 'models.trained', undefined, { models });
    });
  } catch (error) {
    deleteBacktests(store, id, id);
    throw error;
  }
  deleteBacktests(store, IN_SERVICE + 1, id - 1);
  const everyone = ids.map((person) => ({ id: person, fromDay: FIRST_DAY }));
  refreshPeople(
    store,
    everyone,
    modelRefresher(environment, () => {}),
  );
  return modelSummary(acting);
});
