import type { Command } from 'commander';
import { UserError } from '../../common/errors.ts';
import { countOf, countOfPeople, formatCount } from '../../common/words.ts';
import type { IntakeOptions } from '../../imports/intake.ts';
import type { ImportOutcome } from '../../imports/jobs.ts';
import type { Conventions } from '../../imports/tables/conventions.ts';
import { inStudy } from '../session.ts';
import { badRowLines, withTableOptions } from '../table-options.ts';

const REMEDIES = { enroll: ' (add --enroll to take them)', allDates: ' (add --all-dates to take them)' };

function reportLines({ name, report }: ImportOutcome): string[] {
  if (!report) return [];
  return [
    `${name}: took ${countOf(report.taken, 'record')} for ${countOfPeople(report.participants)}; ${formatCount(report.alreadyThere)} already there.`,
    ...(report.enrolled > 0 ? [`  Enrolled ${countOfPeople(report.enrolled)}.`] : []),
    ...report.leftOut.map(
      ({ reason, count, remedy }) => `  Left out ${formatCount(count)}: ${reason}${remedy ? REMEDIES[remedy] : ''}`,
    ),
    ...badRowLines(report),
  ];
}

export function importCommands(program: Command): void {
  withTableOptions(program.command('import <paths...>'))
    .description('import phone exports and event logs: files, folders and zips')
    .option('--participant <id>', 'whose data it is, where the file does not say')
    .option('--tracker <name>', 'the tracker that an event log goes into')
    .option('--enroll', 'enrol ids that are not in the study yet')
    .option('--all-dates', "keep data from long before a person's start")
    .action(
      inStudy(async ({ api, file, finish, print }, paths: string[], options: IntakeOptions & Conventions) => {
        const outcomes = await finish(api.imports.start({ files: paths.map(file), ...options }));
        if (outcomes.some(({ report }) => report)) print({ imports: outcomes }, outcomes.flatMap(reportLines));
        const errors = outcomes.flatMap(({ error }) => error ?? []);
        if (errors.length > 0) throw new UserError(errors.join('\n'));
      }),
    );
}
