import { Readable } from 'node:stream';
import { UserError } from '../common/errors.ts';
import type { JobEnvironment } from '../jobs/job.ts';
import type { GrantedFile } from '../rpc/files.ts';
import type { Reader, Sink } from './reader.ts';
import { READERS } from './readers/index.ts';
import { filesWithin, headOf, type SourceFile } from './source-files.ts';
import type { Conventions } from './tables/conventions.ts';

function counted(file: SourceFile, onBytes: (total: number) => void): SourceFile {
  async function* chunks() {
    let total = 0;
    for await (const chunk of (await file.open()) as AsyncIterable<Buffer>) {
      onBytes((total += chunk.length));
      yield chunk;
    }
  }
  return { ...file, open: async () => Readable.from(chunks(), { objectMode: false }) };
}

async function recognise(file: SourceFile, readers: Reader[]) {
  const head = await headOf(file);
  for (const reader of readers) {
    const read = await reader.recognise(file, head);
    if (read) return read;
  }
  return undefined;
}

/** Reads every file that is understood in a file, folder or zip. Returns the names of the others. */
export async function readInto(
  sinkFor: (file: SourceFile) => Sink,
  granted: GrantedFile,
  conventions: Conventions,
  progress: JobEnvironment['progress'],
  readers = READERS,
): Promise<string[]> {
  const closers: (() => void)[] = [];
  try {
    const files = await filesWithin(granted, { defer: (close) => closers.push(close) });
    const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
    if (totalBytes === 0) throw new UserError(`${granted.name} is empty.`);

    const unread: string[] = [];
    const message = `Reading ${granted.name}`;
    let [finishedBytes, currentBytes] = [0, 0];
    const report = () => progress(message, (finishedBytes + currentBytes) / totalBytes);
    for (const file of files) {
      const read = await recognise(
        counted(file, (bytes) => (currentBytes = bytes)),
        readers,
      );
      report();
      if (read) await read(sinkFor(file), { ...conventions, progress: report });
      else unread.push(file.name);
      finishedBytes += file.size;
    }
    if (unread.length === files.length) {
      throw new UserError(
        `${granted.name} is not a kind of file that Kairos reads here. It reads ${readers.map(({ label }) => label).join('; ')}.`,
      );
    }
    return unread;
  } finally {
    for (const close of closers) close();
  }
}
