import { mean, sum } from 'simple-statistics';
import { pick, seededRandom } from '../../common/random.ts';
import type { Maybe } from './inference.ts';

const SHORTEST_PHASE = 3;
const MOST_ENUMERATED = 200_000;
const DRAWS = 1999;

/** The difference of means as it was, and as it would be for each start that leaves three values on either side. */
export type StartPoints = { observed: number; possible: number[] };

export function startPoints(a: number[], b: number[]): Maybe<StartPoints> {
  if (Math.min(a.length, b.length) < SHORTEST_PHASE)
    return { reason: `Too few observations: a randomisation test needs ${SHORTEST_PHASE} in each phase.` };
  const values = [...a, ...b];
  if (values.every((value) => value === values[0])) return { reason: 'No variance: every value is the same.' };
  const total = sum(values);
  const possible: number[] = [];
  let before = sum(values.slice(0, SHORTEST_PHASE));
  for (let start = SHORTEST_PHASE; start <= values.length - SHORTEST_PHASE; before += values[start++]!)
    possible.push((total - before) / (values.length - start) - before / start);
  return { observed: possible[a.length - SHORTEST_PHASE]!, possible };
}

/** One-sided: `p` is for a rise and `pFall` for a fall. Several cases are tested jointly, on their mean difference. */
export function randomisationTest(cases: StartPoints[]) {
  const observed = sum(cases.map((one) => one.observed));
  const exact = cases.reduce((count, { possible }) => count * possible.length, 1) <= MOST_ENUMERATED;
  let totals = [0];
  if (exact) {
    for (const { possible } of cases) totals = totals.flatMap((total) => possible.map((value) => total + value));
  } else {
    const random = seededRandom('start points');
    const draw = () => cases.reduce((total, { possible }) => total + pick(random, possible), 0);
    totals = [observed, ...Array.from({ length: DRAWS }, draw)];
  }
  const rounding = 1e-9 * mean(totals.map(Math.abs));
  return {
    observed: observed / cases.length,
    p: totals.filter((total) => total >= observed - rounding).length / totals.length,
    pFall: totals.filter((total) => total <= observed + rounding).length / totals.length,
    assignments: totals.length,
    exact,
  };
}
