import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import { UserError } from '../common/errors.ts';
import { formatCount } from '../common/words.ts';
import type { JobEnvironment } from '../jobs/job.ts';
import type { Acting } from '../rpc/actor.ts';
import type { ExportTable } from '../rpc/feature.ts';

/** A leading apostrophe keeps a spreadsheet from running text as a formula. A phone number can do no harm. */
const inert = (text: string) => (/^[=+\-@\t\r]/.test(text) && !/^\+\d+$/.test(text) ? `'${text}` : text);

/** Writes beside the target and then renames, so that a failure leaves no partial file under its name. */
export async function writeWhole(path: string, write: (temporaryPath: string) => Promise<void>): Promise<void> {
  const temporaryPath = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await write(temporaryPath);
    await rename(temporaryPath, path);
  } catch (error) {
    await rm(temporaryPath, { force: true });
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new UserError(`${path} could not be written (${code}).`) : error;
  }
}

/** Returns the number of rows. */
export async function exportTable(
  acting: Acting,
  table: ExportTable,
  path: string,
  identified: boolean,
  progress: JobEnvironment['progress'],
) {
  const columns = table
    .columns(acting.store)
    .filter(({ identifying }) => identified || !identifying)
    .map(({ name }) => name);
  let rows = 0;
  function* records() {
    yield columns;
    for (const row of table.rows(acting)) {
      if (rows++ % 1000 === 0) progress(`Exporting ${table.name}: ${formatCount(rows - 1)} rows`);
      yield columns.map((column) => row[column]);
    }
  }
  await acting.store.snapshot(() =>
    writeWhole(path, (target) =>
      pipeline(records, stringify({ cast: { string: inert } }), createWriteStream(target, { mode: 0o600 })),
    ),
  );
  return rows;
}
