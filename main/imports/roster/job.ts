import { UserError } from '../../common/errors.ts';
import { ROSTER_FIELDS } from '../../common/participants.ts';
import { isoDate } from '../../common/time.ts';
import { countOf } from '../../common/words.ts';
import { defineJob } from '../../jobs/job.ts';
import type { Actor } from '../../rpc/actor.ts';
import type { GrantedFile } from '../../rpc/files.ts';
import { currentProtocol } from '../../study/protocols.ts';
import { describeBadRow } from '../report.ts';
import { diskFile } from '../source-files.ts';
import type { Conventions } from '../tables/conventions.ts';
import { openTable } from '../tables/table.ts';
import { enrol, readRoster, type Candidate } from './candidates.ts';
import { attributeField, correctedColumns, rosterMatcher, type Corrections } from './columns.ts';

type RosterRequest = Conventions & {
  file: GrantedFile;
  actor: Actor;
  columns?: Corrections;
  apply: boolean;
};

const ROWS_PREVIEWED = 8;

/** Without `apply` this is the preview, in which a `problem` still lets the user correct the matching. */
export const rosterJob = defineJob(
  'roster.import',
  async ({ file, actor, columns: corrections = {}, apply, ...given }: RosterRequest, { store, now, progress }) => {
    const { attributes } = currentProtocol(store);
    const match = rosterMatcher(attributes);
    const source = await diskFile(file);
    if (source.isFolder) throw new UserError(`${file.name} is a folder. A roster is one CSV or xlsx file.`);
    const table = await openTable(source, (cells) => Object.keys(match(cells)).length);
    if (!table) throw new UserError(`${file.name} is empty.`);
    if (table.header.some((name) => /[\0\ufffd]/.test(name)))
      throw new UserError(`${file.name} is not a table of UTF-8 text. Save the roster as "CSV UTF-8" or xlsx.`);

    const labels = [
      ...Object.entries(ROSTER_FIELDS),
      ...attributes.map(({ key, name }) => [attributeField(key), name] as const),
    ];
    const columns = correctedColumns(
      match(table.header),
      corrections,
      table.header,
      labels.map(([field]) => field),
    );
    const matching = {
      header: table.header,
      fields: labels.map(([field, label]) => ({ field, label, column: columns[field] ?? null })),
      ignoredColumns: table.header.filter((name, position) => name && !Object.values(columns).includes(position)),
    };

    let problem: string | undefined;
    let read: Awaited<ReturnType<typeof readRoster>> = { candidates: [], refusalsKept: 0, badRowCount: 0, badRows: [] };
    try {
      if (columns.id === undefined)
        throw new UserError(`${file.name} has no id column. Head one "id" or "participant".`);
      read = await store.snapshot(() => readRoster(store, table, columns, given, progress));
      const why = read.badRows[0]
        ? `${countOf(read.badRowCount, 'bad row')}. ${describeBadRow(read.badRows[0])}`
        : 'It has no rows below its header.';
      if (read.candidates.length === 0) throw new UserError(`Nobody in ${file.name} could be enrolled. ${why}`);
    } catch (error) {
      if (apply || !(error instanceof UserError) || error.code === 'CANCELLED') throw error;
      problem = error.message;
    }

    const { candidates, ...counts } = read;
    const changing = (change: Candidate['change']) => candidates.filter((candidate) => candidate.change === change);
    const [added, updated, unchanged] = [changing('new'), changing('changed'), changing('same')];
    if (apply)
      enrol(
        { store, actor, now },
        candidates.filter(({ change }) => change !== 'same'),
        progress,
      );
    // Changes to people who are already enrolled most need a look.
    const examples = [...updated, ...added, ...unchanged]
      .slice(0, ROWS_PREVIEWED)
      .map(({ code, change, details: { startDay, zone, ...details } }) => ({
        id: code,
        change,
        ...details,
        timezone: zone,
        start: typeof startDay === 'number' ? isoDate(startDay) : undefined,
      }));
    return {
      added: added.length,
      updated: updated.length,
      unchanged: unchanged.length,
      withdrawn: candidates.filter(({ details }) => details.status === 'withdrawn').length,
      ...counts,
      ...matching,
      examples,
      problem,
    };
  },
);
