import type { Sample } from '../../common/measures.ts';
import type { SuggestionSettings } from '../../common/protocol/suggestions.ts';
import { MINUTE, type Instant } from '../../common/time.ts';
import { centreOf, metresBetween, type Point } from '../geo.ts';
import type { Interval } from './segments.ts';

export type Fix = Point & { at: Instant };
export type Stay = Interval & Point & { label?: string | null };

/** Fixes further apart than this say where someone was, but not how they moved. */
export const DENSE_GAP = 2 * MINUTE;
const FASTEST_METRES_PER_MS = 0.07;
const SPIKE_METRES = 50;

function isSpike(before: Fix, fix: Fix, after: Fix | undefined): boolean {
  if (fix.at - before.at > DENSE_GAP) return false;
  const out = metresBetween(before, fix);
  if (out < SPIKE_METRES) return false;
  if (out > (fix.at - before.at) * FASTEST_METRES_PER_MS) return true;
  return after !== undefined && after.at - fix.at <= DENSE_GAP && metresBetween(before, after) < out / 3;
}

/** Without poor fixes, the 0°, 0° of a receiver that has none, and jumps. */
export function cleanFixes(samples: readonly Sample[], worstFixMetres: number): Fix[] {
  const fixes: Fix[] = [];
  for (const { start, values } of samples) {
    if (values[2]! > worstFixMetres || (values[0] === 0 && values[1] === 0) || fixes.at(-1)?.at === start) continue;
    fixes.push({ at: start, lat: values[0]!, lon: values[1]! });
  }
  const kept: Fix[] = [];
  for (const [index, fix] of fixes.entries()) {
    if (kept.length === 0 || !isSpike(kept.at(-1)!, fix, fixes[index + 1])) kept.push(fix);
  }
  return kept;
}

type StaySettings = Pick<SuggestionSettings, 'placeMetres' | 'stayMinutes' | 'gapMinutes'>;

/** Dense fixes show the walk in and out, which is no part of the stay. */
const CORE_SHARE = 0.3;

function stayFrom(inside: Fix[], leaving: Fix | undefined, { placeMetres, stayMinutes }: StaySettings) {
  const [first, last] = [inside[0]!, inside.at(-1)!];
  const end = (leaving ?? last).at;
  if (inside.length < 2 || end - first.at < stayMinutes * MINUTE) return undefined;
  const centre = centreOf(inside);
  const inCore = (fix: Fix) => metresBetween(fix, centre) < placeMetres * CORE_SHARE;
  const arrived = inside[1]!.at - first.at <= DENSE_GAP ? inside.find(inCore) : undefined;
  const left = leaving && end - last.at <= DENSE_GAP ? inside.findLast(inCore) : undefined;
  return { ...centre, start: (arrived ?? first).at, end: left?.at ?? end };
}

/** Stretches spent within `placeMetres` of their first fix (Li and others, 2008). A long gap is never part of one. */
export function findStays(fixes: Fix[], settings: StaySettings): Stay[] {
  const stays: Stay[] = [];
  for (let anchor = 0, next = 1; next <= fixes.length; next++) {
    const fix = fixes[next];
    const leaving = fix && fix.at - fixes[next - 1]!.at <= settings.gapMinutes * MINUTE ? fix : undefined;
    if (leaving && metresBetween(fixes[anchor]!, leaving) < settings.placeMetres) continue;
    const stay = stayFrom(fixes.slice(anchor, next), leaving, settings);
    if (stay) stays.push(stay);
    anchor = next;
  }
  return stays;
}
