import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../common/errors.ts';

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  ENOENT: 'its folder does not exist',
  EACCES: 'you may not write there',
  EFBIG: 'it is larger than that disk allows',
};

/** Writes beside the target and then renames, so that a failure or a kill leaves no partial file under its name. */
export async function writeWhole(path: string, chunks: Chunks): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) throw new UserError(`${path} is not a file. Give the name of a file to write.`);
  const temporaryPath = `${path}.${randomUUID().slice(0, 8)}.partial`;
  const file = createWriteStream(temporaryPath, { mode: 0o600, flush: true });
  try {
    await pipeline(chunks, file);
    await rename(temporaryPath, path);
  } catch (error) {
    // A file that is still being opened would otherwise appear after its removal.
    if (!file.closed) await new Promise<void>((resolve) => file.once('close', resolve));
    await rm(temporaryPath, { force: true });
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new UserError(`${path} could not be written: ${CAUSES[code] ?? code}.`) : error;
  }
}
