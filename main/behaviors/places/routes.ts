import type { TravelMode } from '../../common/measures.ts';
import type { Day } from '../../common/time.ts';
import { between, lengthOf, metresBetween, type Point } from '../geo.ts';
import { DENSE_GAP, type Fix, type Stay } from '../life-log/fixes.ts';
import type { Segment } from '../life-log/segments.ts';

export type Route = { key: number; firstDay: Day; mode: TravelMode; metres: number; path: Point[] };

const POINTS = 40;
/** A trip has to get this far from where it began. */
const LEAST_REACH_METRES = 150;
/** Fixes have to cover this share of a trip's time, or its path would be a guess. */
const LEAST_COVER = 0.6;

/** The discrete Fréchet distance (Eiter and Mannila, 1994): the shortest leash that lets two walkers finish their paths. */
export function frechetDistance(a: readonly Point[], b: readonly Point[]): number {
  const leash = new Float64Array(b.length).fill(Infinity);
  for (const [row, point] of a.entries()) {
    let [diagonal, left] = [row === 0 ? 0 : Infinity, Infinity];
    for (let column = 0; column < b.length; column++) {
      const above = leash[column]!;
      left = leash[column] = Math.max(metresBetween(point, b[column]!), Math.min(diagonal, left, above));
      diagonal = above;
    }
  }
  return leash[b.length - 1]!;
}

function evenlySpaced(path: Point[]): Point[] {
  const spacing = lengthOf(path) / (POINTS - 1);
  const points: Point[] = [];
  for (let index = 1, passed = 0; index < path.length; index++) {
    const step = metresBetween(path[index - 1]!, path[index]!);
    while (step > 0 && points.length < POINTS - 1 && points.length * spacing <= passed + step)
      points.push(between(path[index - 1]!, path[index]!, (points.length * spacing - passed) / step));
    passed += step;
  }
  return [...points, path.at(-1)!].map(({ lat, lon }) => ({
    lat: Number(lat.toFixed(5)),
    lon: Number(lon.toFixed(5)),
  }));
}

/** A trip's fixes. One that the phone reported may have none, so it also runs from the stay before it to the stay after. */
export function trackOf(trip: Segment, fixes: Fix[], stays: Stay[]): Fix[] {
  if (trip.mode === 'stationary') return [];
  const track = fixes.filter(({ at }) => at >= trip.start && at <= trip.end);
  if (trip.source !== 'label') return track;
  const door = (side: 'start' | 'end', at: number): Fix[] => {
    const stay = stays.findLast((each) => !each.lone && Math.abs(each[side] - at) <= DENSE_GAP);
    return stay ? [{ lat: stay.lat, lon: stay.lon, at }] : [];
  };
  return [...door('end', trip.start), ...track, ...door('start', trip.end)];
}

/** The route that a trip follows. One that matches none is added to `routes`. */
export function routeOfTrip(
  trip: Segment,
  day: Day,
  track: Fix[],
  routes: Route[],
  routeMetres: number,
): Route | undefined {
  if (!track.some((fix) => metresBetween(track[0]!, fix) >= LEAST_REACH_METRES)) return undefined;
  if (track.at(-1)!.at - track[0]!.at < (trip.end - trip.start) * LEAST_COVER) return undefined;

  const path = evenlySpaced(track);
  const metres = lengthOf(path);
  // Two copies of one path can be out of step by half the space between their points.
  let nearest = { route: undefined as Route | undefined, distance: routeMetres + metres / POINTS / 2 };
  for (const route of routes) {
    if (route.mode !== trip.mode || metresBetween(route.path[0]!, path[0]!) > nearest.distance) continue;
    if (metresBetween(route.path.at(-1)!, path.at(-1)!) > nearest.distance) continue;
    const distance = frechetDistance(route.path, path);
    if (distance <= nearest.distance) nearest = { route, distance };
  }
  if (!nearest.route) routes.push({ key: trip.start, firstDay: day, mode: trip.mode, metres, path });
  return nearest.route ?? routes.at(-1);
}
