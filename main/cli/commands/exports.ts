import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { UserError } from '../../common/errors.ts';
import { countOf, countOfPeople } from '../../common/words.ts';
import { inStudy, type Session } from '../session.ts';

type ExportOptions = { out?: string; identified?: boolean; keepIds?: boolean };

/** What was printed cannot be taken back, so a failure ends it with a quote that no reader can parse. */
async function printTable({ api, json }: Session, table: string, identified?: boolean): Promise<void> {
  const chunks = await api.exports.stream({ table, identified, format: json ? 'json' : 'csv' });
  const spoil = () => process.stdout.writable && process.stdout.write('"THIS EXPORT IS INCOMPLETE\n');
  const interruption = new AbortController();
  process.once('SIGINT', () => interruption.abort()).once('SIGTERM', () => interruption.abort());
  async function* whole() {
    try {
      for await (const chunk of chunks) {
        yield chunk;
        // Writes to a file never wait, and a signal is heard only between turns of the event loop.
        await new Promise(setImmediate);
        if (interruption.signal.aborted) throw new UserError('Cancelled.', 'CANCELLED');
      }
    } catch (error) {
      spoil();
      throw error;
    }
  }
  await pipeline(whole, process.stdout, { end: false });
}

async function exportTo(session: Session, table: string, { out, ...options }: ExportOptions): Promise<void> {
  const { api, file, finish, print } = session;
  if (!out) {
    if (table === 'package') throw new UserError('A package is a zip file. Name it with --out, such as data.zip.');
    return printTable(session, table, options.identified);
  }
  const result = await (table === 'package'
    ? finish(api.exports.package({ file: file(out), ...options }))
    : finish(api.exports.table({ table, file: file(out), ...options })));
  print(result, `Wrote ${countOf(result.rows, 'row')} to ${out}.`);
}

export function exportCommands(program: Command): void {
  program
    .command('export <table>')
    .description('write a table as CSV, such as daily, entries or decisions; "package" writes them all, to share')
    .option('--out <file>', 'the file to write (default: standard output)')
    .option('--identified', 'include names, phones, coordinates and free text')
    .option('--keep-ids', "in a package, keep the study's ids in place of fresh pseudonyms")
    .action(inStudy(exportTo));

  const protocol = program.command('protocol').description('share a protocol as one file, without people');
  protocol
    .command('export')
    .description('write the current protocol')
    .requiredOption('--out <file>', 'the file to write')
    .action(
      inStudy(async ({ api, file, print }, { out }: { out: string }) => {
        await api.exports.protocol({ file: file(out) });
        print({ file: out }, `Wrote the protocol to ${out}.`);
      }),
    );
  protocol
    .command('import <file>')
    .description("make a protocol file this study's next version")
    .option('--preview', 'say whom it would affect, and change nothing')
    .action(
      inStudy(async ({ api, file, finish, print }, path: string, { preview }: { preview?: boolean }) => {
        const { protocol: read, changesProtocol } = await api.exports.readProtocol({ file: file(path) });
        const impact = changesProtocol ? await finish(api.protocol.preview({ protocol: read })) : undefined;
        const changes = impact
          ? `It changes ${impact.sections.join(', ')}, and the phase dates of ${countOfPeople(impact.rescheduled)}.`
          : 'It matches the current protocol, apart from any trackers.';
        if (preview) return print(impact, changes);
        const { version, draft } = await finish(api.exports.importProtocol({ file: file(path) }));
        const outcome = draft
          ? `The study is live, so this waits as draft ${draft}: see "kairos amendments".`
          : `The protocol is at version ${version}.`;
        print({ ...impact, version, draft }, `${outcome} ${changes}`);
      }),
    );
}
