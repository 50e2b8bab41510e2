import { UserError } from '../../common/errors.ts';
import { quoted } from '../../common/words.ts';
import type { Reader, ReadFile } from '../reader.ts';
import { cellAt, matchColumns, PARTICIPANT_COLUMN, scoreBy } from '../tables/columns.ts';
import { settleConventions, type Conventions } from '../tables/conventions.ts';
import { instantFrom, readWrittenTime } from '../tables/dates.ts';
import { readNumber } from '../tables/numbers.ts';
import { checkWidth, openTable, type Table } from '../tables/table.ts';

const COLUMNS = {
  participant: PARTICIPANT_COLUMN,
  time: [
    'time',
    'timestamp',
    'date time',
    'date and time',
    'local time',
    'event time',
    'when',
    'logged at',
    'clock time',
  ],
  date: ['date', 'day'],
  location: ['location', 'place', 'where', 'venue'],
  label: ['label', 'meal', 'meal type', 'event', 'event type', 'type', 'kind', 'category'],
  food: ['food', 'food name', 'item', 'what'],
  kcal: ['kcal', 'calories', 'energy (kcal)', 'calories (kcal)', 'energy'],
  latitude: ['lat', 'latitude'],
};
type Columns = ReturnType<typeof matchColumns<keyof typeof COLUMNS>>;

const MAX_KCAL = 50_000;
const MAX_TEXT_LENGTH = 2000;
/** How a workbook gives a cell that holds only a time of day. */
const WORKBOOK_CLOCK = /^1899-12-3\dT?/;

function readTime(cells: string[], columns: Columns, { dateOrder }: Conventions) {
  const [date, time] = [cellAt(cells, columns.date), cellAt(cells, columns.time)?.replace(WORKBOOK_CLOCK, '')];
  const text = date && time && /^\d\d?(:|\s*[ap])/i.test(time) ? `${date} ${time}` : (time ?? date);
  if (!text) throw new UserError('The time is empty.');
  const written = readWrittenTime(text, dateOrder);
  if (!written) throw new UserError(`${quoted(text)} is not a date and time.`);
  return written;
}

function readFields(cells: string[], columns: Columns, { decimalMark }: Conventions) {
  const energy = cellAt(cells, columns.kcal);
  const kcal = energy === undefined ? undefined : readNumber(energy, decimalMark);
  if (kcal !== undefined && !(kcal >= 0 && kcal <= MAX_KCAL))
    throw new UserError(`${quoted(energy!)} is not a possible number of kcal.`);
  const [label, location, food] = [columns.label, columns.location, columns.food].map((column) =>
    cellAt(cells, column),
  );
  if ([label, location, food].some((text) => text && text.length > MAX_TEXT_LENGTH))
    throw new UserError('A cell is over 2,000 characters long.');
  return { label: label?.normalize('NFKC').toLowerCase().replace(/\.$/, ''), location, food, kcal };
}

const readEvents =
  (table: Table, columns: Columns): ReadFile =>
  async (sink, { progress, ...given }) => {
    const conventions = await settleConventions(
      table,
      { dates: [columns.time, columns.date], numbers: [columns.kcal] },
      given,
      progress,
    );
    const midnights: (() => void)[] = [];
    let sawClock = false;
    for await (const row of table.rows()) {
      progress();
      let event;
      try {
        checkWidth(table, row);
        const code = cellAt(row.cells, columns.participant);
        if (columns.participant !== undefined && !code) throw new UserError('The participant id is empty.');
        event = {
          code,
          time: readTime(row.cells, columns, conventions),
          fields: readFields(row.cells, columns, conventions),
        };
        // Spreadsheets write midnight as a bare number or date. In a text column, a bare date means that the time is unknown.
        if (
          !event.time.hasClock &&
          table.delimiter &&
          !/^\d{5}$/.test(cellAt(row.cells, columns.time ?? columns.date) ?? '')
        ) {
          throw new UserError('It has a date but no time of day.');
        }
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        sink.reject(error.message, row.line);
        continue;
      }
      const { code, time, fields } = event;
      const add = () =>
        sink.person(code).entry(instantFrom(time, sink.person(code).local), fields, row.line, time.wall);
      sawClock ||= time.hasClock;
      if (sawClock) add();
      else midnights.push(add);
    }
    if (!sawClock && midnights.length > 0) throw new UserError(`${table.name} has dates but no times of day.`);
    for (const add of midnights) add();
  };

export const eventLog: Reader = {
  label: 'event logs (a table with participant and time columns)',
  async recognise(file, head) {
    const table = await openTable(file, scoreBy(COLUMNS), head);
    if (!table) return undefined;
    const columns = matchColumns(table.header, COLUMNS);
    const hasTime = (columns.time ?? columns.date) !== undefined;
    const describesEvents =
      (columns.participant ?? columns.label ?? columns.food) !== undefined || table.header.length === 1;
    return hasTime && describesEvents && columns.latitude === undefined ? readEvents(table, columns) : undefined;
  },
};
