import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { parse } from 'csv-parse';
import { countOf } from '../../common/words.ts';
import { inStudy } from '../session.ts';

async function* asJsonArray(rows: AsyncIterable<unknown>) {
  let separator = '';
  yield '[';
  for await (const row of rows) {
    yield separator + JSON.stringify(row);
    separator = ',';
  }
  yield ']\n';
}

export function exportCommands(program: Command): void {
  program
    .command('export <table>')
    .description('write a table as CSV, such as daily, entries, participants, forecasts, decisions or messages')
    .option('--out <file>', 'the file to write (default: standard output)')
    .option('--identified', 'include names, phones, coordinates and free text')
    .action(
      inStudy(
        async (
          { api, file, finish, print, json },
          table: string,
          { out, identified }: { out?: string; identified?: boolean },
        ) => {
          const write = (path: string) => finish(api.exports.table({ table, file: file(path), identified }));
          if (out) {
            const result = await write(out);
            return print(result, `Wrote ${countOf(result.rows, 'row')} to ${out}.`);
          }
          // Written whole first, so that a failure prints no plausible part of a table.
          const folder = await mkdtemp(join(tmpdir(), 'kairos-export-'));
          try {
            const path = join(folder, 'table.csv');
            await write(path);
            if (json)
              await pipeline(createReadStream(path), parse({ columns: true }), asJsonArray, process.stdout, {
                end: false,
              });
            else await pipeline(createReadStream(path), process.stdout, { end: false });
          } finally {
            await rm(folder, { recursive: true });
          }
        },
      ),
    );
}
