import type { ModelName } from '../common/protocol/forecasts.ts';
import { MINUTE, type Instant } from '../common/time.ts';
import type { Acting } from '../rpc/actor.ts';
import type { Store } from '../store/store.ts';
import { scopeOf } from '../study/people.ts';
import { currentProtocol } from '../study/protocols.ts';
import { minuteOfDay } from './intervals.ts';

/** The intervals that were held out, with what each model predicted for them. */
export type Backtest = {
  at: Instant[];
  wall: number[];
  actual: number[];
  predicted: Partial<Record<ModelName, number[]>>;
};

const MODELS_IN_SCOPE = (scope: string) =>
  `personal_models m JOIN participants p ON p.id = m.participant_id AND ${scope}`;

export function modelSummary({ store, actor }: Acting) {
  const { sql, parameters } = scopeOf(actor);
  const counts = store.get<{ trained: number; tooLittleData: number; trainedAt: Instant | null }>(
    `SELECT count(model) AS trained, count(*) - count(model) AS tooLittleData, max(trained_at) AS trainedAt FROM ${MODELS_IN_SCOPE(sql)}`,
    parameters,
  )!;
  const errors = store.all<{ model: ModelName; error: number }>(
    `SELECT e.key AS model, avg(e.value) AS error FROM ${MODELS_IN_SCOPE(sql)}, json_each(m.errors) e GROUP BY e.key ORDER BY 2`,
    parameters,
  );
  const mae: Partial<Record<ModelName, number>> = Object.fromEntries(errors.map(({ model, error }) => [model, error]));
  return { ...counts, intervalsNeeded: currentProtocol(store).forecasts.minIntervals, mae };
}

/** Those whom even their best model serves worst come first. */
export function peopleByError({ store, actor }: Acting, page: { offset: number; limit: number }) {
  const { sql, parameters } = scopeOf(actor);
  return store.all<{ participant: string; intervals: number; model: ModelName; error: number; baselineError: number }>(
    `SELECT p.code AS participant, intervals, model, error, baseline_error AS baselineError FROM ${MODELS_IN_SCOPE(sql)}
     WHERE error IS NOT NULL ORDER BY error DESC LIMIT :limit OFFSET :offset`,
    { ...parameters, ...page },
  );
}

const PEOPLE_SAMPLED = 1000;
const POINTS_DRAWN = 600;
const ON_TIME_MINUTES = 30;

/** A residual is actual minus predicted, so a positive one means that the forecast was early. */
export function residuals({ store, actor }: Acting, model: ModelName, participantId?: number) {
  const { sql, parameters } = scopeOf(actor);
  const backtests = store.column<string>(
    `SELECT backtest FROM ${MODELS_IN_SCOPE(sql)} WHERE backtest IS NOT NULL ${participantId ? 'AND p.id = :participantId' : ''} LIMIT ${PEOPLE_SAMPLED}`,
    { ...parameters, participantId },
  );
  const all = backtests.flatMap((json) => {
    const { at, wall, actual, predicted } = JSON.parse(json) as Backtest;
    return (predicted[model] ?? []).map((minutes, index) => ({
      at: at[index]!,
      hour: Math.floor(minuteOfDay(wall[index]!) / 60),
      actual: actual[index]!,
      predicted: minutes,
      residual: actual[index]! - minutes,
    }));
  });

  const hours = Map.groupBy(all, ({ hour }) => hour);
  const byHour = Array.from({ length: 24 }, (_, hour) => {
    const ofHour = hours.get(hour) ?? [];
    return {
      hour,
      count: ofHour.length,
      residual: ofHour.length > 0 ? ofHour.reduce((sum, { residual }) => sum + residual, 0) / ofHour.length : null,
    };
  });
  const early = all.filter(({ residual }) => residual > ON_TIME_MINUTES).length;
  const late = all.filter(({ residual }) => residual < -ON_TIME_MINUTES).length;
  const stride = Math.ceil(all.length / POINTS_DRAWN);
  return {
    people: backtests.length,
    count: all.length,
    points: all.filter((_, index) => index % stride === 0),
    byHour,
    timing: { early, late, onTime: all.length - early - late, toleranceMinutes: ON_TIME_MINUTES },
  };
}

/** One person's model, each forecast that was tested, and the one that is still open. */
export function personalForecasts(store: Store, participantId: number) {
  const row = store.get<{
    intervals: number;
    model: ModelName | null;
    error: number | null;
    baselineError: number | null;
    backtest: string | null;
  }>(
    'SELECT intervals, model, error, baseline_error AS baselineError, backtest FROM personal_models WHERE participant_id = ?',
    participantId,
  );
  const needed = currentProtocol(store).forecasts.minIntervals;
  if (!row?.model) return { status: 'too-little-data' as const, intervals: row?.intervals ?? 0, needed };

  const { at, actual, predicted } = JSON.parse(row.backtest!) as Backtest;
  const nextAt = store.value<Instant>(
    `SELECT after_at + minutes * ${MINUTE} FROM forecasts WHERE participant_id = ? ORDER BY made_at DESC, after_at DESC LIMIT 1`,
    participantId,
  )!;
  return {
    status: 'trained' as const,
    intervals: row.intervals,
    model: row.model,
    error: row.error!,
    baselineError: row.baselineError!,
    nextAt,
    tested: predicted[row.model]!.map((minutes, index) => ({
      at: at[index]!,
      predicted: minutes,
      actual: actual[index]!,
    })),
  };
}
