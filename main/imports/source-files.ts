import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import yauzl from 'yauzl';
import { messageOf, UserError } from '../common/errors.ts';
import type { GrantedFile } from '../rpc/files.ts';

/** A file on disk or inside a zip. It can be read any number of times. */
export type SourceFile = { name: string; size: number; open(): Promise<Readable> };

const HEAD_BYTES = 64 * 1024;
const CHUNK_BYTES = 256 * 1024;

/** The first bytes, from which a format is recognised. */
export async function headOf(file: SourceFile): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of await file.open()) {
    chunks.push(chunk as Buffer);
    if ((length += (chunk as Buffer).length) >= HEAD_BYTES) break;
  }
  return Buffer.concat(chunks).subarray(0, HEAD_BYTES);
}

export const isZip = (head: Buffer): boolean => head.toString('latin1', 0, 2) === 'PK' && head[2]! < 9;

/** A workbook is a zip too, but is read as one table. */
export const isWorkbook = (head: Buffer): boolean =>
  isZip(head) && /\[Content_Types\]\.xml|xl\/(workbook|worksheets|_rels)/.test(head.toString('latin1'));

const isSystemLitter = (name: string) => /(^|[\\/])(__MACOSX|\.[^\\/]+|Thumbs\.db|desktop\.ini)([\\/]|$)/.test(name);

export async function diskFile({ path, name }: GrantedFile): Promise<SourceFile & { isFolder: boolean }> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(
      error.code === 'ENOENT' ? `${name} does not exist.` : `${name} cannot be read (${error.code}).`,
    );
  });
  return {
    name,
    size: stats.size,
    isFolder: stats.isDirectory(),
    open: async () => createReadStream(path, { highWaterMark: CHUNK_BYTES }),
  };
}

async function filesInZip(path: string, name: string, cleanup: Cleanup): Promise<SourceFile[]> {
  const damaged = (error: unknown) =>
    new UserError(`${name} is damaged or cut short (${messageOf(error)}). Ask for it again.`);
  const files: SourceFile[] = [];
  try {
    const zip = await yauzl.openPromise(path, { autoClose: false });
    cleanup.defer(() => zip.close());
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/') || isSystemLitter(entry.fileName)) continue;
      if (entry.isEncrypted()) throw new UserError(`${name} has a password. Unzip it first, and import the folder.`);
      async function* chunks() {
        try {
          yield* await zip.openReadStreamPromise(entry);
        } catch (error) {
          throw damaged(error);
        }
      }
      files.push({
        name: `${name}/${entry.fileName}`,
        size: entry.uncompressedSize,
        open: async () => Readable.from(chunks(), { objectMode: false }),
      });
    }
  } catch (error) {
    throw error instanceof UserError ? error : damaged(error);
  }
  return files;
}

type Cleanup = { defer(close: () => void): void };

/** The files in a folder or zip, or the file itself. `cleanup` is told how to close what was opened. */
export async function filesWithin(granted: GrantedFile, cleanup: Cleanup): Promise<SourceFile[]> {
  const file = await diskFile(granted);
  if (!file.isFolder) {
    const head = await headOf(file);
    return isZip(head) && !isWorkbook(head) ? filesInZip(granted.path, granted.name, cleanup) : [file];
  }
  const files: SourceFile[] = [];
  for (const entry of await readdir(granted.path, { withFileTypes: true })) {
    if (isSystemLitter(entry.name) || entry.isSymbolicLink()) continue;
    files.push(
      ...(await filesWithin({ path: join(granted.path, entry.name), name: `${granted.name}/${entry.name}` }, cleanup)),
    );
  }
  return files;
}
