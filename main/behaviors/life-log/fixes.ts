import type { Sample } from '../../common/measures.ts';
import type { SuggestionSettings } from '../../common/protocol/suggestions.ts';
import { MINUTE, type Instant } from '../../common/time.ts';
import { centreOf, metresBetween, type Point } from '../geo.ts';
import type { Interval } from './segments.ts';

export type Fix = Point & { at: Instant };
/** A `lone` stay rests on one fix. It adds to a place, but cannot make one. */
export type Stay = Interval & Point & { label?: string | null; lone?: number };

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

/** Stretches spent within `placeMetres` of their first fix (Li and others, 2008). A long gap is never part of one. */
export function findStays(fixes: Fix[], settings: StaySettings): Stay[] {
  const stays: Stay[] = [];
  for (let anchor = 0, next = 1; next <= fixes.length; next++) {
    const fix = fixes[next];
    const leaving = fix && fix.at - fixes[next - 1]!.at <= settings.gapMinutes * MINUTE ? fix : undefined;
    if (leaving && metresBetween(fixes[anchor]!, leaving) < settings.placeMetres) continue;
    const [start, end] = [fixes[anchor]!.at, (leaving ?? fixes[next - 1]!).at];
    if (end - start >= settings.stayMinutes * MINUTE)
      stays.push({ ...centreOf(fixes.slice(anchor, next)), start, end, lone: Number(next - anchor === 1) });
    anchor = next;
  }
  return stays;
}
