import { Option, type Command } from 'commander';
import { formatCount } from '../common/words.ts';
import { describeBadRow, type ImportReport } from '../imports/report.ts';

const BAD_ROWS_PRINTED = 20;

/** The options of every command that reads a table. */
export const withTableOptions = (command: Command): Command =>
  command
    .addOption(new Option('--date-order <order>', 'for dates such as 01/02/2024').choices(['day-first', 'month-first']))
    .addOption(new Option('--decimal-mark <mark>', 'for numbers such as 1.234').choices(['.', ',']));

export function badRowLines({ badRows, badRowCount }: Pick<ImportReport, 'badRows' | 'badRowCount'>): string[] {
  const lines = badRows.slice(0, BAD_ROWS_PRINTED).map((row) => `  Bad row. ${describeBadRow(row)}`);
  return badRowCount > lines.length
    ? [...lines, `  ...and ${formatCount(badRowCount - lines.length)} more bad rows.`]
    : lines;
}
