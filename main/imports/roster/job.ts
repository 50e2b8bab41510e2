import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../common/errors.ts';
import { ROSTER_FIELDS } from '../../common/participants.ts';
import { isoDate } from '../../common/time.ts';
import { countOf, quoted } from '../../common/words.ts';
import { defineJob, type JobEnvironment } from '../../jobs/job.ts';
import type { Acting, Actor } from '../../rpc/actor.ts';
import type { GrantedFile } from '../../rpc/files.ts';
import { audit } from '../../study/audit.ts';
import { addParticipant, changedFields, updateParticipant, type Details } from '../../study/participants.ts';
import { personByCode, type Person } from '../../study/people.ts';
import { currentProtocol } from '../../study/protocols.ts';
import { addBadRow, describeBadRow, type BadRow } from '../report.ts';
import { diskFile } from '../source-files.ts';
import { matchColumns, scoreBy } from '../tables/columns.ts';
import { settleConventions, type Conventions } from '../tables/conventions.ts';
import { checkWidth, openTable, type Table } from '../tables/table.ts';
import { attributeField, rosterColumnNames } from './columns.ts';
import { rosterCode, rosterDetails, type RosterColumns } from './rows.ts';

type RosterRequest = Conventions & {
  file: GrantedFile;
  actor: Actor;
  /** Corrections to the matching: the position of a field's column, or null for none. */
  columns?: Record<string, number | null>;
  apply: boolean;
};

type Candidate = { code: string; line: number; details: Details; change: 'new' | 'changed' | 'same' };

const ROWS_PREVIEWED = 8;
const MAX_ROWS = 1_000_000;

/** A roster is often older than what the person has said since, so it never turns a recorded no into a yes. */
function withoutRevivedConsent({ store }: Acting, person: Person | undefined, details: Details): Details {
  const latestSource = 'SELECT source FROM consents WHERE participant_id = ? AND item = ? ORDER BY id DESC LIMIT 1';
  const saidNoSince =
    person && !person.smsConsent && (store.value<string>(latestSource, person.id, 'sms') ?? 'roster') !== 'roster';
  return saidNoSince ? { ...details, smsConsent: undefined } : details;
}

async function readRoster(
  acting: Acting,
  table: Table,
  columns: RosterColumns,
  given: Conventions,
  progress: JobEnvironment['progress'],
) {
  const protocol = currentProtocol(acting.store);
  const numbers = protocol.attributes
    .filter(({ type }) => type === 'number')
    .map(({ key }) => columns[attributeField(key)]);
  let rowCount = 0;
  const conventions = await settleConventions(table, { dates: [columns.start], numbers }, given, () => {
    if (++rowCount > MAX_ROWS)
      throw new UserError(`${table.name} has more than 1,000,000 rows, the most that a roster can have.`);
    progress('Reading the roster');
  });

  const candidates = new Map<string, Candidate>();
  const bad = { badRowCount: 0, badRows: [] as BadRow[] };
  let done = 0;
  for await (const row of table.rows()) {
    progress('Checking each row', done++ / rowCount);
    try {
      checkWidth(table, row);
      const code = rosterCode(row.cells, columns);
      const person = personByCode(acting.store, code);
      if (person?.status === 'withdrawn')
        throw new UserError(`${code} has withdrawn, so their details are left as they are.`);
      const details = withoutRevivedConsent(
        acting,
        person,
        rosterDetails(row.cells, columns, protocol, conventions, person?.local.zone ?? protocol.timezone),
      );
      const earlier = candidates.get(code.toLowerCase());
      if (earlier && !isDeepStrictEqual(earlier.details, details))
        throw new UserError(`${quoted(code)} is already on line ${earlier.line}, with other details.`);
      const change = person ? (changedFields(person, details).length > 0 ? 'changed' : 'same') : 'new';
      if (!earlier) candidates.set(code.toLowerCase(), { code, line: row.line, details, change });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      addBadRow(bad, { file: table.name, line: row.line, reason: error.message });
    }
  }
  return { candidates: [...candidates.values()], ...bad };
}

/** One transaction, so that a roster is enrolled whole or not at all. */
function enrol(acting: Acting, candidates: Candidate[], progress: JobEnvironment['progress']): void {
  acting.store.write(() => {
    for (const [index, { code, details }] of candidates.entries()) {
      progress('Enrolling', index / candidates.length);
      const person = personByCode(acting.store, code);
      if (person) updateParticipant(acting, person, details, 'roster');
      else addParticipant(acting, code, details, 'roster');
    }
    audit(acting, 'roster.imported', undefined, { rows: candidates.length });
  });
}

/** Without `apply` this is the preview, in which a `problem` still lets the user correct the matching. */
export const rosterJob = defineJob(
  'roster.import',
  async ({ file, actor, columns: corrections = {}, apply, ...given }: RosterRequest, { store, now, progress }) => {
    const acting = { store, actor, now };
    const { attributes } = currentProtocol(store);
    const names = rosterColumnNames(attributes);
    const source = await diskFile(file);
    if (source.isFolder) throw new UserError(`${file.name} is a folder. A roster is one CSV or xlsx file.`);
    const table = await openTable(source, scoreBy(names));
    if (!table) throw new UserError(`${file.name} is empty.`);
    if (table.header.some((name) => /[\0\ufffd]/.test(name)))
      throw new UserError(`${file.name} is not a table of UTF-8 text. Save the roster as "CSV UTF-8" or xlsx.`);

    const columns: RosterColumns = matchColumns(table.header, names);
    for (const [field, position] of Object.entries(corrections)) columns[field] = position ?? undefined;
    const labels = [
      ...Object.entries(ROSTER_FIELDS),
      ...attributes.map(({ key, name }) => [attributeField(key), name] as const),
    ];
    const matching = {
      header: table.header,
      fields: labels.map(([field, label]) => ({ field, label, column: columns[field] ?? null })),
      ignoredColumns: table.header.filter((name, position) => name && !Object.values(columns).includes(position)),
    };

    let problem: string | undefined;
    let read: Awaited<ReturnType<typeof readRoster>> = { candidates: [], badRowCount: 0, badRows: [] };
    try {
      if (columns.id === undefined)
        throw new UserError(`${file.name} has no id column. Head one "id" or "participant".`);
      read = await readRoster(acting, table, columns, given, progress);
      const why = read.badRows[0]
        ? `${countOf(read.badRowCount, 'bad row')}. ${describeBadRow(read.badRows[0])}`
        : 'It has no rows below its header.';
      if (read.candidates.length === 0) throw new UserError(`Nobody in ${file.name} could be enrolled. ${why}`);
    } catch (error) {
      if (apply || !(error instanceof UserError) || error.code === 'CANCELLED') throw error;
      problem = error.message;
    }

    const { candidates, ...bad } = read;
    if (apply)
      enrol(
        acting,
        candidates.filter(({ change }) => change !== 'same'),
        progress,
      );
    const count = (change: Candidate['change']) => candidates.filter((candidate) => candidate.change === change).length;
    const examples = candidates
      .slice(0, ROWS_PREVIEWED)
      .map(({ code, change, details: { startDay, zone, ...details } }) => ({
        id: code,
        change,
        ...details,
        timezone: zone,
        start: typeof startDay === 'number' ? isoDate(startDay) : undefined,
      }));
    return {
      added: count('new'),
      updated: count('changed'),
      unchanged: count('same'),
      ...bad,
      ...matching,
      examples,
      problem,
    };
  },
);
