import { mean } from 'simple-statistics';
import { UserError } from '../common/errors.ts';
import type { ModelName } from '../common/protocol/forecasts.ts';
import { seededRandom } from '../common/random.ts';
import { UTC } from '../common/time.ts';
import { countOf } from '../common/words.ts';
import { readInto } from '../imports/read.ts';
import type { Sink } from '../imports/reader.ts';
import { eventLog } from '../imports/readers/event-log.ts';
import { addBadRow, describeBadRow, type BadRow } from '../imports/report.ts';
import type { Conventions } from '../imports/tables/conventions.ts';
import { defineJob } from '../jobs/job.ts';
import type { GrantedFile } from '../rpc/files.ts';
import { intervalsOf, occasionsOf, type LoggedEvent } from './intervals.ts';
import { foldsOf, validate, type Scheme } from './validation.ts';

type EvaluationRequest = Conventions & {
  file: GrantedFile;
  scheme: Scheme;
  bins: 4 | 12;
  models: ModelName[];
  label?: string;
  maxGapMinutes: number;
  minIntervals: number;
};

/** Validates models on an event file, with no study. Times are taken as they are written. */
export const evaluateJob = defineJob('forecasts.evaluate', async (request: EvaluationRequest, { progress }) => {
  const { file, scheme, bins, models, label, maxGapMinutes, minIntervals } = request;
  const events = new Map<string, LoggedEvent[]>();
  const bad = { badRowCount: 0, badRows: [] as BadRow[] };
  const sink: Sink = {
    reject: (reason, line) => addBadRow(bad, { file: file.name, line, reason }),
    leaveOut() {},
    person: (code = '') => ({
      local: UTC,
      sample() {},
      entry(at, fields, _line, wall = at) {
        if (label && fields.label !== label.toLowerCase()) return;
        const key = code.toLowerCase();
        if (!events.has(key)) events.set(key, []);
        events.get(key)!.push({ at, wall, location: String(fields.location ?? '').toLowerCase() });
      },
    }),
  };
  await readInto(() => sink, file, request, progress, [eventLog]);

  const everyone = Array.from(events, ([participant, logged]) => ({
    participant,
    intervals: intervalsOf(occasionsOf(logged), maxGapMinutes),
  }));
  const eligible = everyone.filter(({ intervals }) => intervals.length >= minIntervals);
  if (eligible.length === 0) {
    const most = everyone.reduce((highest, { intervals }) => Math.max(highest, intervals.length), 0);
    const badRows = bad.badRows[0] ? ` ${countOf(bad.badRowCount, 'bad row')}. ${describeBadRow(bad.badRows[0])}` : '';
    throw new UserError(
      `Too little data: a person needs ${minIntervals} gaps between events, and the most in ${file.name} is ${most}.${badRows}`,
    );
  }

  const people = eligible.map(({ participant, intervals }, index) => {
    progress('Validating', index / eligible.length);
    const folds = foldsOf(intervals, scheme);
    const errors = models.map(
      (model) => [model, validate(model, folds, { bins, random: seededRandom(participant, model) }).error] as const,
    );
    return { participant, intervals: intervals.length, mae: Object.fromEntries(errors) };
  });
  return {
    participants: people.length,
    intervals: people.reduce((sum, person) => sum + person.intervals, 0),
    tooLittleData: everyone.length - people.length,
    mae: Object.fromEntries(models.map((model) => [model, mean(people.map(({ mae }) => mae[model]!))])),
    people,
    ...bad,
  };
});
