import type { Command } from 'commander';
import type { Client } from '../../api/router.ts';
import { MODEL_LABELS, type ModelName } from '../../common/protocol/forecasts.ts';
import { countOfPeople } from '../../common/words.ts';
import { aligned, commaList, inStudy, wholeNumber, withoutStudy } from '../session.ts';
import { badRowLines, withTableOptions } from '../table-options.ts';

type EvaluateOptions = Omit<Parameters<Client['forecasts']['evaluate']>[0], 'file'> & { maxGap?: number };

function errorLines(mae: Partial<Record<ModelName, number>>): string[] {
  const rows = Object.entries(mae).map(([model, error]) => [MODEL_LABELS[model as ModelName], error.toFixed(1)]);
  return rows.length > 0 ? aligned([['Model', 'Mean error (minutes)'], ...rows]) : [];
}

export function forecastCommands(program: Command): void {
  program
    .command('train')
    .description("fit and validate the study's personal models")
    .option('--models <a,b>', 'which models (default: all)', commaList)
    .action(
      inStudy(async ({ api, finish, print }, options: { models?: ModelName[] }) => {
        const summary = await finish(api.forecasts.train(options));
        const tooLittle = `${summary.tooLittleData} have too little data: a person needs ${summary.intervalsNeeded} gaps between events.`;
        print(summary, [
          `Trained models for ${countOfPeople(summary.trained)}. ${summary.tooLittleData > 0 ? tooLittle : ''}`,
          ...errorLines(summary.mae),
        ]);
      }),
    );

  withTableOptions(program.command('evaluate <events>'))
    .description('validate the models on an event log; needs no study')
    .option('--scheme <scheme>', 'forward (in time) or paper (five stratified folds)', 'forward')
    .option('--bins <n>', '4 or 12 time bins', wholeNumber, 12)
    .option('--models <a,b>', 'which models (default: all)', commaList)
    .option('--label <label>', 'only rows with this label, such as snack')
    .option(
      '--max-gap <minutes>',
      'a longer gap is a break in logging (default: 1440, or 4320 with a label)',
      wholeNumber,
    )
    .option('--min-intervals <n>', 'gaps that a person needs (default: 30, or 20 with a label)', wholeNumber)
    .action(
      withoutStudy(async ({ api, file, finish, print }, path: string, { maxGap, ...options }: EvaluateOptions) => {
        const result = await finish(api.forecasts.evaluate({ ...options, maxGapMinutes: maxGap, file: file(path) }));
        print(result, [
          `${countOfPeople(result.participants)}, ${result.intervals} gaps`,
          ...errorLines(result.mae),
          ...badRowLines(result),
        ]);
      }),
    );
}
