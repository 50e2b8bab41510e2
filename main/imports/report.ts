import type { DataKind } from '../common/measures.ts';

export type BadRow = { file: string; line?: number; reason: string };

export type FailedFile = { file: string; reason: string };

export type ImportReport = {
  taken: number;
  alreadyThere: number;
  byKind: Partial<Record<DataKind, { taken: number; alreadyThere: number }>>;
  /** `remedy` names the option that would take these records too. */
  leftOut: { reason: string; count: number; remedy?: 'enroll' | 'allDates' }[];
  badRowCount: number;
  badRows: BadRow[];
  participants: number;
  enrolled: number;
  /** The first of the files that no reader knows. */
  unreadFiles: string[];
  /** Files that could not be read. Nothing was taken from them. */
  failedFiles: FailedFile[];
};

const BAD_ROWS_LISTED = 1000;

export function addBadRow(report: Pick<ImportReport, 'badRowCount' | 'badRows'>, row: BadRow): void {
  if (report.badRowCount++ < BAD_ROWS_LISTED) report.badRows.push(row);
}

export const describeBadRow = ({ line, reason }: BadRow): string =>
  line === undefined ? reason : `Line ${line}: ${reason}`;
