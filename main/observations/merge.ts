import { MEASURES, type Measure, type Sample } from '../common/measures.ts';
import type { Instant } from '../common/time.ts';
import type { StoredSample } from './packs.ts';

/** A watch is worn, a phone is only carried, and an app mostly copies one of them. */
function sourceRank(source: string): number {
  if (/watch/i.test(source)) return 0;
  return /phone/i.test(source) ? 1 : 2;
}

const compareText = (a = '', b = '') => (a < b ? -1 : a > b ? 1 : 0);

/** Depends on names alone, so the order of imports cannot change a total. */
const compareSources = (a: string, b: string) => sourceRank(a) - sourceRank(b) || compareText(a, b);

/** Zero only for the same reading, whichever source or import it came from. */
export function compareReadings(a: Sample, b: Sample): number {
  if (a.start !== b.start || a.end !== b.end) return a.start - b.start || a.end - b.end;
  for (let column = 0; column < a.values.length; column++) {
    const [left, right] = [a.values[column]!, b.values[column]!];
    if (left !== right && !Object.is(left, right)) return Number.isNaN(left) || left < right ? -1 : 1;
  }
  return compareText(a.label, b.label);
}

function* runsOf<Item>(sorted: Item[], same: (a: Item, b: Item) => boolean): Generator<Item[]> {
  for (let first = 0, next = 1; first < sorted.length; first = next++) {
    while (next < sorted.length && same(sorted[first]!, sorted[next]!)) next++;
    yield sorted.slice(first, next);
  }
}

const sameReading = (a: Sample, b: Sample) => compareReadings(a, b) === 0;
const distinct = <Item extends Sample>(sorted: Item[]) =>
  sorted.filter((sample, index) => index === 0 || !sameReading(sample, sorted[index - 1]!));
const byImport = (samples: StoredSample[]) => [...Map.groupBy(samples, ({ importId }) => importId).values()];

/** Stretches of time, kept in order and without overlaps. */
export class Coverage {
  #stretches: { start: Instant; end: Instant }[] = [];

  add(intervals: readonly { start: Instant; end: Instant }[]): this {
    const joined: { start: Instant; end: Instant }[] = [];
    for (const { start, end } of [...this.#stretches, ...intervals].sort((a, b) => a.start - b.start)) {
      const last = joined.at(-1);
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else joined.push({ start, end });
    }
    this.#stretches = joined;
    return this;
  }

  get duration(): number {
    return this.#stretches.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  /** The covered share of an interval, from 0 to 1. */
  shareOf({ start, end }: { start: Instant; end: Instant }): number {
    const stretches = this.#stretches;
    let index = 0;
    for (let high = stretches.length; index < high;) {
      const middle = (index + high) >> 1;
      if (stretches[middle]!.end < start) index = middle + 1;
      else high = middle;
    }
    if (start === end) return Number(index < stretches.length && stretches[index]!.start <= start);
    let covered = 0;
    for (; index < stretches.length && stretches[index]!.start < end; index++) {
      covered += Math.min(end, stretches[index]!.end) - Math.max(start, stretches[index]!.start);
    }
    return covered / (end - start);
  }
}

/** One source's amount for each interval. A later export may have counted more in it, so the largest count stands. */
function amountsOf(sorted: StoredSample[]): Sample[] {
  return Array.from(
    runsOf(sorted, (a, b) => a.start === b.start && a.end === b.end),
    (run) => {
      if (run.length === 1) return run[0]!;
      const totals = byImport(run).map((samples) => distinct(samples).reduce((sum, { values }) => sum + values[0]!, 0));
      return { ...run[0]!, values: [Math.max(...totals)] };
    },
  );
}

/** Sessions that mostly overlap are one session, recorded twice. */
const SAME_SESSION_SHARE = 0.5;

/** One account of what happened, in time order, from every source's and every import's samples. */
export function mergeSamples(measure: Measure, samples: StoredSample[]): Sample[] {
  const sorted = samples.toSorted((a, b) => compareReadings(a, b) || compareSources(a.source, b.source));
  const { merge } = MEASURES[measure];
  if (merge === 'point') return distinct(sorted);
  if (merge === 'item') {
    const fullest = (groups: Sample[][]) => groups.reduce((most, group) => (group.length > most.length ? group : most));
    return [...runsOf(sorted, sameReading)].flatMap((run) => fullest(byImport(run)));
  }

  const taken = new Coverage();
  const merged: Sample[] = [];
  const sources = [...Map.groupBy(sorted, ({ source }) => source)].sort(([a], [b]) => compareSources(a, b));
  for (const [index, [, ofSource]] of sources.entries()) {
    const candidates = merge === 'amount' ? amountsOf(ofSource) : distinct(ofSource);
    for (const sample of candidates) {
      const covered = taken.shareOf(sample);
      if (covered === 0 || (merge === 'session' && covered < SAME_SESSION_SHARE)) merged.push(sample);
      else if (merge === 'amount' && covered < 1)
        merged.push({ ...sample, values: [sample.values[0]! * (1 - covered)] });
    }
    if (index < sources.length - 1) taken.add(candidates);
  }
  return sources.length > 1 ? merged.sort(compareReadings) : merged;
}

/** How many of the incoming samples are already stored, each stored one standing for one incoming. */
export function countAlreadyStored(incoming: Sample[], stored: Sample[]): number {
  const [fresh, known] = [incoming.toSorted(compareReadings), stored.toSorted(compareReadings)];
  let matches = 0;
  for (let left = 0, right = 0; left < fresh.length && right < known.length;) {
    const order = compareReadings(fresh[left]!, known[right]!);
    if (order === 0) matches++;
    if (order <= 0) left++;
    if (order >= 0) right++;
  }
  return matches;
}
