import { UserError } from '../common/errors.ts';
import { DATA_KIND_LABELS, MEASURES, type DataKind, type Sample } from '../common/measures.ts';
import { ParticipantCode } from '../common/schemas.ts';
import { DAY, LocalTime, type Day, type Instant } from '../common/time.ts';
import { countOf, quoted } from '../common/words.ts';
import type { Acting } from '../rpc/actor.ts';
import { addParticipant, reserveId } from '../study/participants.ts';
import { canSee, personByCode, personById } from '../study/people.ts';
import { currentProtocol } from '../study/protocols.ts';
import { beginImport, revealImport } from './ledger.ts';
import type { PersonSink, Sink } from './reader.ts';
import { addBadRow, describeBadRow, type ImportReport } from './report.ts';
import { RecordWriter } from './writer.ts';

export type IntakeOptions = { participant?: string; tracker?: string; enroll?: boolean; allDates?: boolean };

type LeftOut = Omit<ImportReport['leftOut'][number], 'count'>;
/** Someone named in the import. `refusal` says why none of their records are kept. */
type Subject = { code: string; id?: number; local: LocalTime; keepFrom: Instant; first: Instant; refusal?: LeftOut };

const DAYS_KEPT_BEFORE_START = 30;
const EARLIEST_POSSIBLE = Date.UTC(1990, 0, 1);
/** Allows for a phone whose clock or zone is a little wrong. */
const LATEST_AHEAD = 2 * DAY;
const TOO_EARLY: LeftOut = {
  reason: `From more than ${DAYS_KEPT_BEFORE_START} days before the participant's start`,
  remedy: 'allDates',
};

function impossibleValue({ measure, start, end, values }: Sample): string | undefined {
  const { label, columns, required } = MEASURES[measure];
  if (!(end >= start)) return `${label}: it ends before it starts, or has no end.`;
  for (let index = 0; index < columns.length; index++) {
    const [name, min, max] = columns[index]!;
    const value = values[index] ?? NaN;
    if (value < min || value > max || (index < required && Number.isNaN(value)))
      return `${label}: ${value} is not a possible value for ${name}.`;
  }
  return undefined;
}

/** One import under way. It decides what is kept, and nothing that it writes counts until `finish`. */
export class Intake {
  readonly id: number;
  readonly #acting: Acting;
  readonly #name: string;
  readonly #options: IntakeOptions;
  readonly #collected: Set<DataKind>;
  readonly #writer: RecordWriter;
  readonly #subjects = new Map<string, Subject>();
  readonly #leftOut = new Map<string, ImportReport['leftOut'][number]>();
  readonly #bad: Pick<ImportReport, 'badRowCount' | 'badRows'> = { badRowCount: 0, badRows: [] };

  constructor(acting: Acting, name: string, options: IntakeOptions) {
    const protocol = currentProtocol(acting.store);
    this.#acting = acting;
    this.#name = name;
    this.#options = options;
    this.#collected = new Set(protocol.collect);
    this.id = beginImport(acting, name);
    this.#writer = new RecordWriter(acting, this.id, options.tracker ?? protocol.forecasts.tracker);
  }

  sinkFor(file: { name: string }): Sink {
    const reject = (reason: string, line?: number) => addBadRow(this.#bad, { file: file.name, line, reason });
    const sinks = new Map<string | undefined, PersonSink>();
    this.#writer.startFile();
    return {
      reject,
      leaveOut: (reason) => this.#leaveOut({ reason }),
      person: (code) => {
        let sink = sinks.get(code);
        if (!sink) sinks.set(code, (sink = this.#personSink(this.#subject(code, file.name), reject)));
        return sink;
      },
    };
  }

  finish(unreadFiles: string[] = []): ImportReport {
    const { store } = this.#acting;
    const counts = this.#writer.finish();
    const leftOut = [...this.#leftOut.values()].sort((a, b) => b.count - a.count);
    if (counts.taken + counts.alreadyThere === 0)
      throw new UserError(`Nothing in ${this.#name} could be used. ${this.#whyEmpty(leftOut)}`);

    const subjects = [...this.#subjects.values()].filter(({ id }) => id !== undefined);
    return store.write(() => {
      const newcomers = subjects.filter(({ id }) => !personById(store, id!));
      for (const { code } of newcomers) addParticipant(this.#acting, code, {}, 'import');
      const report = {
        ...counts,
        leftOut,
        ...this.#bad,
        participants: subjects.length,
        enrolled: newcomers.length,
        unreadFiles,
      };
      // A day early, because an interval can change its neighbours' share across midnight.
      const firstDays = new Map<number, Day>(subjects.map(({ id, local, first }) => [id!, local.dayOf(first) - 1]));
      revealImport(this.#acting, this.id, firstDays, report);
      return report;
    });
  }

  #whyEmpty(leftOut: ImportReport['leftOut']): string {
    const main = leftOut.find(({ remedy }) => remedy) ?? leftOut[0];
    const [firstBad] = this.#bad.badRows;
    if (firstBad && (!main || main.count < this.#bad.badRowCount))
      return `${countOf(this.#bad.badRowCount, 'bad row')}. ${describeBadRow(firstBad)}`;
    if (!main) return 'It has no records.';
    const remedies = { enroll: ' Import it again and enrol new ids.', allDates: ' Import it again with all dates.' };
    return `${main.reason}: ${countOf(main.count, 'record')}.${main.remedy ? remedies[main.remedy] : ''}`;
  }

  #leaveOut(leftOut: LeftOut): void {
    const counted = this.#leftOut.get(leftOut.reason);
    if (counted) counted.count++;
    else this.#leftOut.set(leftOut.reason, { ...leftOut, count: 1 });
  }

  #subject(codeInFile: string | undefined, fileName: string): Subject {
    const { participant, enroll, allDates } = this.#options;
    const code = codeInFile ?? participant;
    if (code === undefined) throw new UserError(`${fileName} does not say whose data it is. Choose the participant.`);
    const known = this.#subjects.get(code.toLowerCase());
    if (known) return known;

    const { store, actor } = this.#acting;
    const found = personByCode(store, code);
    const person = found && canSee(actor, found) ? found : undefined;
    const local = person?.local ?? new LocalTime(currentProtocol(store).timezone);
    const keepFrom =
      allDates || person?.startDay == null ? -Infinity : local.instantOf(person.startDay - DAYS_KEPT_BEFORE_START);
    const subject: Subject = { code, local, keepFrom, first: Infinity };
    if (participant !== undefined && code.toLowerCase() !== participant.toLowerCase()) {
      subject.refusal = { reason: `For ids other than ${quoted(participant)}` };
    } else if (person?.status === 'withdrawn') {
      subject.refusal = { reason: 'For people who have withdrawn' };
    } else if (!ParticipantCode.safeParse(code).success) {
      subject.refusal = { reason: 'For ids that are not one short line of text' };
    } else if (!person && (found || !enroll)) {
      const first = [...this.#leftOut.values()].find(({ remedy }) => remedy === 'enroll');
      subject.refusal = first ?? {
        reason: `For ids that are not in the study, such as ${quoted(code)}`,
        remedy: 'enroll',
      };
    }
    this.#subjects.set(code.toLowerCase(), subject);
    return subject;
  }

  #personSink(subject: Subject, reject: Sink['reject']): PersonSink {
    const keeps = (kind: DataKind, at: Instant, line: number | undefined, problem?: string): boolean => {
      if (subject.refusal) this.#leaveOut(subject.refusal);
      else if (!this.#collected.has(kind))
        this.#leaveOut({ reason: `${DATA_KIND_LABELS[kind]}, which the protocol does not collect` });
      else if (Number.isNaN(at)) reject('Its time cannot be read.', line);
      else if (at < EARLIEST_POSSIBLE) reject('It is dated before 1990.', line);
      else if (at > this.#acting.now + LATEST_AHEAD) reject('It is dated in the future.', line);
      else if (problem) reject(problem, line);
      else if (at < subject.keepFrom) this.#leaveOut(TOO_EARLY);
      else {
        subject.id ??= reserveId(this.#acting.store, subject.code);
        subject.first = Math.min(subject.first, at);
        return true;
      }
      return false;
    };
    return {
      local: subject.local,
      sample: (sample, line) => {
        if (keeps(MEASURES[sample.measure].kind, sample.start, line, impossibleValue(sample)))
          this.#writer.addSample(subject.id!, sample);
      },
      entry: (at, fields, line) => {
        if (keeps('entries', at, line)) this.#writer.addEntry(subject.id!, at, fields);
      },
    };
  }
}
