import { DAILY_FIGURES, type DailyFigure } from '../../common/measures.ts';
import { standingOfResult, type AnalysisSettings } from '../../common/protocol/analysis.ts';
import type { JobEnvironment } from '../../jobs/job.ts';
import type { Acting } from '../../rpc/actor.ts';
import type { Store } from '../../store/store.ts';
import { armShownTo } from '../../study/arms.ts';
import { matchingIds } from '../../study/listing.ts';
import { peopleByIds, type Person } from '../../study/people.ts';
import { phaseSpans } from '../../study/phases.ts';
import { currentProtocol, phaseByKey } from '../../study/protocols.ts';
import type { Case } from './cases.ts';
import { CohortTally, daysIn, designOf, WINDOWS, windowsOf, type Design, type PersonTotals } from './cohort.ts';

export const MEASURES = Object.keys(DAILY_FIGURES) as DailyFigure[];

/** Primary outcomes come first. */
export const measuresInOrder = ({ primary }: AnalysisSettings): DailyFigure[] => [
  ...new Set([...primary.map(({ measure }) => measure), ...MEASURES]),
];

/** For someone who is blind to arms, they bear their codes and stand in the order of those. */
export function studyDesign(acting: Acting): Design {
  const design = designOf(currentProtocol(acting.store));
  if (design.arms.every(({ key }) => armShownTo(acting, key) === key)) return design;
  const coded = design.arms.map((arm) => ({ ...arm, name: armShownTo(acting, arm.key)! }));
  return { ...design, arms: coded.sort((a, b) => a.name.localeCompare(b.name)) };
}

/** Each person in turn, with progress. */
export function* everyone(
  acting: Acting,
  progress: JobEnvironment['progress'],
  message: string,
  ids = matchingIds(acting),
): Generator<Person> {
  let done = 0;
  for (const person of peopleByIds(acting.store, ids)) {
    progress(message, done++ / ids.length);
    yield person;
  }
}

/** Returns a person's totals for any measure. Today is left out, since it is not over. */
export function totalsOf({ store, now }: Acting, design: Design, person: Person) {
  const windows = windowsOf(design, phaseSpans(store, person.id), person.local.dayOf(now));
  const sums = WINDOWS.map((window) =>
    windows[window].flatMap(({ fromDay, toDay }) =>
      store.all<{ figure: string; total: number; days: number }>(
        'SELECT figure, total(value) AS total, count(*) AS days FROM daily WHERE participant_id = ? AND day >= ? AND day < ? GROUP BY figure',
        person.id,
        fromDay,
        toDay,
      ),
    ),
  );
  return (measure: DailyFigure): PersonTotals => {
    const [reference, treatment, late] = WINDOWS.map((window, index) => {
      let [total, days] = [0, 0];
      for (const row of sums[index]!) if (row.figure === measure) [total, days] = [total + row.total, days + row.days];
      return { total, days, missingDays: daysIn(windows[window]) - days };
    });
    return { reference: reference!, treatment: treatment!, late: late! };
  };
}

/** The cohort's results for every measure that has data or is a primary outcome, primary ones first. */
export function cohortOutcomes(acting: Acting, progress: JobEnvironment['progress']) {
  const design = studyDesign(acting);
  const primary = design.primary.filter(({ comparison }) => comparison !== 'proximal').map(({ measure }) => measure);
  const tallies = measuresInOrder(design).map((measure) => ({
    measure,
    tally: new CohortTally(design),
    hasData: false,
  }));
  for (const person of everyone(acting, progress, 'Comparing phases')) {
    const totalsFor = totalsOf(acting, design, person);
    for (const entry of tallies) {
      const totals = totalsFor(entry.measure);
      entry.hasData ||= totals.reference.days + totals.treatment.days > 0;
      entry.tally.add(totals, person.arm);
    }
  }
  return tallies
    .filter(({ measure, hasData }) => hasData || primary.includes(measure))
    .map(({ measure, hasData, tally }) => ({
      measure,
      hasData,
      phases: { standing: standingOfResult(design, measure, 'phases'), ...tally.betweenPhases('treatment') },
      late: { standing: standingOfResult(design, measure, 'late'), ...tally.betweenPhases('late') },
      arms: tally.betweenArms().map((result) => ({ standing: standingOfResult(design, measure, 'arms'), ...result })),
    }));
}
export type Outcome = ReturnType<typeof cohortOutcomes>[number];

/** One person's days of one measure, phase by phase. Time is the day of their study. */
export function caseOfPerson(
  store: Store,
  person: Person,
  measure: DailyFigure,
  now: number,
  name = person.code,
): Case {
  const [spans, today] = [phaseSpans(store, person.id), person.local.dayOf(now)];
  const studyDay = (day: number) => day - spans[0]!.fromDay + 1;
  const phases = spans
    .filter(({ fromDay }) => fromDay < today)
    .map(({ phase, fromDay, toDay }) => {
      const end = Math.min(toDay, today);
      const rows = store.all<{ day: number; value: number }>(
        'SELECT day, value FROM daily WHERE participant_id = ? AND day >= ? AND day < ? AND figure = ? ORDER BY day',
        person.id,
        fromDay,
        end,
        measure,
      );
      return {
        phase: phaseByKey(store, phase)?.name ?? phase,
        start: studyDay(fromDay),
        times: rows.map(({ day }) => studyDay(day)),
        values: rows.map(({ value }) => value),
        missing: end - fromDay - rows.length,
      };
    });
  return { name, phases };
}
