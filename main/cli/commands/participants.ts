import { InvalidArgumentError, type Command } from 'commander';
import { rosterNotes, STANDING_LABELS } from '../../common/participants.ts';
import { countOfPeople } from '../../common/words.ts';
import type { Conventions } from '../../imports/tables/conventions.ts';
import { aligned, inStudy, wholeNumber } from '../session.ts';
import { badRowLines, withTableOptions } from '../table-options.ts';

type NewPerson = {
  timezone?: string;
  start?: string;
  name?: string;
  phone?: string;
  coach?: string;
  smsConsent?: boolean;
};

type Columns = Record<string, string | null>;

function withColumn(pair: string, earlier: Columns = {}): Columns {
  const [, field, heading] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
  if (!field) throw new InvalidArgumentError('Write it as field=heading, such as phone="Daytime number".');
  return { ...earlier, [field]: heading || null };
}

export function participantCommands(program: Command): Command {
  const participants = program.command('participants').description('add, import and list participants');

  withTableOptions(participants.command('import <file>'))
    .description('enrol or update the people in a roster (CSV or xlsx)')
    .option('--column <field=heading>', 'the column that holds a field, or none if empty (repeatable)', withColumn)
    .option('--preview', 'show what would happen, and change nothing')
    .action(
      inStudy(
        async (
          { api, file, finish, print },
          path: string,
          { preview, column, ...conventions }: Conventions & { preview?: boolean; column?: Columns },
        ) => {
          const { examples: _, ...report } = await finish(
            api.roster[preview ? 'preview' : 'import']({ file: file(path), columns: column, ...conventions }),
          );
          print(report, [
            report.problem ??
              `${preview ? 'Would add' : 'Added'} ${countOfPeople(report.added)}; ${report.updated} changed, ${report.unchanged} as before.`,
            ...rosterNotes(report).map((note) => `  ${note}`),
            ...(report.ignoredColumns.length > 0 ? [`  Columns not used: ${report.ignoredColumns.join(', ')}`] : []),
            ...badRowLines(report),
          ]);
        },
      ),
    );

  participants
    .command('add <id>')
    .description('enrol one person')
    .option('--timezone <zone>', "their zone (default: the study's)")
    .option('--start <date>', 'their first day, as 2024-03-01')
    .option('--name <name>', 'their name')
    .option('--phone <number>', 'their mobile number')
    .option('--coach <name>', 'their coach')
    .option('--sms-consent', 'they have agreed to texts')
    .action(
      inStudy(async ({ api, print }, id: string, details: NewPerson) =>
        print(await api.participants.add({ id, ...details }), `Added ${id}.`),
      ),
    );

  participants
    .command('list')
    .description('list participants')
    .option('--search <text>', 'part of an id, name or number')
    .option('--limit <n>', 'how many (default: 50)', wholeNumber)
    .option('--offset <n>', 'how many to skip', wholeNumber)
    .action(
      inStudy(async ({ api, print }, { search, ...page }: { search?: string; limit?: number; offset?: number }) => {
        const list = await api.participants.list({ filter: { search }, ...page });
        const rows = list.rows.map((person) => [
          person.id,
          person.name,
          STANDING_LABELS[person.status],
          person.phase?.name,
          person.coach,
        ]);
        print(list, [
          ...aligned([['Id', 'Name', 'Status', 'Phase', 'Coach'], ...rows]),
          `${rows.length} of ${countOfPeople(list.total)}`,
        ]);
      }),
    );

  return participants;
}
