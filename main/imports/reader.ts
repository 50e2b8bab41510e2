import type { Sample } from '../common/measures.ts';
import type { Instant, LocalTime, WallTime } from '../common/time.ts';
import type { EntryFields } from '../trackers/entries.ts';
import type { SourceFile } from './source-files.ts';
import type { Conventions } from './tables/conventions.ts';

/** Takes one person's records. */
export type PersonSink = {
  local: LocalTime;
  sample(sample: Sample, line?: number): void;
  /** `wall` is the clock time as the file wrote it. */
  entry(at: Instant, fields: EntryFields, line?: number, wall?: WallTime): void;
};

/** Where a reader puts what it finds. Readers never touch the database. */
export type Sink = {
  /** The person with this id, or the one whom the user named where the file has no ids. */
  person(code?: string): PersonSink;
  /** A record that is wrong. */
  reject(reason: string, line?: number): void;
  /** A sound record of a kind that Kairos does not keep. */
  leaveOut(reason: string): void;
};

export type ReadOptions = Conventions & {
  /** Throws once the import has been cancelled, so call it often. */
  progress: () => void;
};

export type Reader = {
  /** What users call the format. */
  label: string;
  /** By content alone, since names get translated. Returns the function that reads the file. */
  recognise(file: SourceFile, head: Buffer): Promise<ReadFile | undefined> | ReadFile | undefined;
};

export type ReadFile = (sink: Sink, options: ReadOptions) => Promise<void>;
