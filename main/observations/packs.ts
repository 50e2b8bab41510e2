import { MEASURES, type Measure, type Sample } from '../common/measures.ts';
import { DAY, type Day, type Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';
import type { TimeRange } from '../trackers/entries.ts';

export type StoredSample = Sample & { importId: number };

/** Samples of one person, measure, source and UTC day. Each takes its start, its end and the measure's columns. */
export type Pack = {
  participantId: number;
  measure: Measure;
  source: string;
  utcDay: Day;
  numbers: number[];
  labels: string[];
};

export const strideOf = (measure: Measure): number => 2 + MEASURES[measure].columns.length;

export function appendSample(pack: Pack, { start, end, values, label }: Sample): void {
  const stride = strideOf(pack.measure);
  if (label) pack.labels[pack.numbers.length / stride] = label;
  pack.numbers.push(start, end);
  for (let column = 0; column < stride - 2; column++) pack.numbers.push(values[column] ?? NaN);
}

export function unpack(
  {
    measure,
    source,
    numbers,
    labels,
  }: { measure: Measure; source: string; numbers: ArrayLike<number>; labels: ArrayLike<string | null> },
  importId: number,
) {
  const stride = strideOf(measure);
  const samples: StoredSample[] = [];
  for (let at = 0; at < numbers.length; at += stride) {
    const values: number[] = [];
    for (let column = 2; column < stride; column++) values.push(numbers[at + column]!);
    samples.push({
      measure,
      source,
      importId,
      start: numbers[at]!,
      end: numbers[at + 1]!,
      values,
      label: labels[at / stride] ?? undefined,
    });
  }
  return samples;
}

export function writePack(
  store: Store,
  importId: number,
  { participantId, measure, source, utcDay, numbers, labels }: Pack,
): void {
  store.run(
    'INSERT INTO sample_packs (participant_id, measure, utc_day, source, import_id, labels, numbers) VALUES (?, ?, ?, ?, ?, ?, ?)',
    participantId,
    measure,
    utcDay,
    source,
    importId,
    labels.length > 0 ? JSON.stringify(labels) : null,
    new Uint8Array(Float64Array.from(numbers).buffer),
  );
}

export function deletePacksOfImport(store: Store, importId: number): void {
  const ids = store.column<number>('SELECT id FROM sample_packs WHERE import_id = ?', importId);
  store.bulk(ids, (id) => store.run('DELETE FROM sample_packs WHERE id = ?', id));
}

type PackRow = { source: string; importId: number; labels: string | null; numbers: Uint8Array };

/** Every source's samples that start in the range, unmerged and in no order. */
export function rawSamples(
  store: Store,
  participantId: number,
  measure: Measure,
  { from = -Infinity, to = Infinity }: TimeRange = {},
) {
  const rows = store.all<PackRow>(
    `SELECT source, import_id AS importId, labels, numbers FROM visible_packs
     WHERE participant_id = ? AND measure = ? AND utc_day >= ? AND utc_day < ?`,
    participantId,
    measure,
    Math.floor(from / DAY),
    to / DAY,
  );
  const samples: StoredSample[] = [];
  for (const { source, importId, ...row } of rows) {
    // Copied, because a Float64Array needs aligned memory.
    const numbers = new Float64Array(new Uint8Array(row.numbers).buffer);
    const labels = row.labels ? (JSON.parse(row.labels) as (string | null)[]) : [];
    for (const sample of unpack({ measure, source, numbers, labels }, importId)) {
      if (sample.start >= from && sample.start < to) samples.push(sample);
    }
  }
  return samples;
}

/** The UTC days, from `from` on, on which each measure has samples. */
export function sampledDays(store: Store, participantId: number, from: Instant): Map<Measure, { utcDay: Day }[]> {
  const rows = store.all<{ measure: Measure; utcDay: Day }>(
    'SELECT DISTINCT measure, utc_day AS utcDay FROM visible_packs WHERE participant_id = ? AND utc_day >= ? ORDER BY 1, 2',
    participantId,
    Math.floor(from / DAY),
  );
  return Map.groupBy(rows, ({ measure }) => measure);
}
