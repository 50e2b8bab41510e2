import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../common/errors.ts';
import { removeAbandonedPartials, writeWhole } from '../store/files.ts';

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export async function saveWith(path: string, work: (write: (chunks: Chunks) => Promise<void>) => Promise<void>) {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) throw new UserError(`${path} is not a file. Give the name of a file to write.`);
  await writeWhole(path, async (partialPath) => {
    removeAbandonedPartials(dirname(path));
    await work(async (chunks) => {
      const file = createWriteStream(partialPath, { mode: 0o600 });
      const closed = new Promise<void>((resolve) => file.once('close', resolve));
      // A file that is still being opened would otherwise appear after its removal.
      await pipeline(chunks, file).finally(() => closed);
    });
  });
}

/** A failure or a kill leaves no partial file under `path`. */
export const saveFile = (path: string, chunks: Chunks): Promise<void> => saveWith(path, (write) => write(chunks));
