// KAIROS_PEER_HEALTHKIT is the command of healthkit-to-sqlite. KAIROS_BENCH_FULL=1 gives the full sizes and the memory runs.
// KAIROS_BENCH_PARTS chooses among readers, peer, latency and memory.
import { execFile } from 'node:child_process';
import { createWriteStream, rmSync, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { quantile } from 'simple-statistics';
import { ZipFile } from 'yazl';
import { seededRandom } from '../../main/common/random.ts';
import { kairos, kairosJson } from '../support/cli.ts';
import { appleChunks, EXPORT_MAKERS, recordsChunks } from '../support/export-files.ts';
import { simulatedRoster } from '../support/roster.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testStudy } from '../support/study.ts';
import { milliseconds, printTable, timed } from './measure.ts';

const FULL = Boolean(process.env.KAIROS_BENCH_FULL);
const NOW = '2026-01-01T00:00:00Z';
const count = (number) => number.toLocaleString('en');

async function appleZip(path, records, seed) {
  const zip = new ZipFile();
  zip.addReadStream(
    Readable.from(appleChunks(records, seededRandom(seed)), { objectMode: false }),
    'apple_health_export/export.xml',
    { compressionLevel: 1 },
  );
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(path));
  return path;
}

async function importInto(study, path, participant) {
  const [{ error, report }] = await study.finish(
    study.api.imports.start({ files: [study.core.files.grant(path)], participant, enroll: true, allDates: true }),
  );
  if (error || report.badRowCount > 0) throw new Error(error ?? report.badRows[0].reason);
}

async function readers(seed) {
  await using study = await testStudy({ now: NOW });
  const rows = [];
  for (const [format, [usual, make]] of Object.entries(EXPORT_MAKERS)) {
    const times = [];
    // The first run loads and compiles the reader.
    for (const [run, size] of [usual, usual, usual * 10].entries()) {
      const participant = `${format} ${run}`;
      for (const [name, content] of Object.entries(make(size, seededRandom(seed, participant))))
        study.scratch.write(`${participant}/${name}`, content);
      times.push(await timed(() => importInto(study, study.scratch.path(participant), participant)));
      rmSync(study.scratch.path(participant), { recursive: true });
    }
    rows.push([
      format,
      count(usual),
      milliseconds(times[1]),
      milliseconds(times[2]),
      (times[2] / times[1]).toFixed(1),
      ((times[2] * 100) / usual).toFixed(1),
    ]);
  }
  printTable(['Reader', 'Usual records', 'Usual', 'Ten times', 'Ratio', 'µs a record'], rows);
}

/** Through the command line, from its start to its exit. */
async function importByCommand(scratch, path, env = {}) {
  const study = ['--study', scratch.path('study')];
  await kairos(['init', ...study]);
  let output;
  const time = await timed(
    async () => (output = await kairos(['import', path, '--participant', 'p', '--enroll', '--json', ...study], env)),
  );
  const days = (await kairosJson(['call', 'observations.daily', '{"participant":"p"}', ...study])).length;
  if (days === 0) throw new Error('The import gave no daily figures.');
  rmSync(scratch.path('study'), { recursive: true });
  return { time, stderr: output.stderr, taken: JSON.parse(output.stdout).imports[0].report.taken };
}

async function peer(seed) {
  using scratch = scratchFolder();
  const records = FULL ? 1_000_000 : 100_000;
  const path = await appleZip(scratch.path('export.zip'), records, seed);
  const ours = (await importByCommand(scratch, path)).time;
  const command = process.env.KAIROS_PEER_HEALTHKIT;
  const theirs =
    command &&
    (await timed(() =>
      promisify(execFile)('sh', ['-c', `${command} --silent "$0" "$1"`, path, scratch.path('peer.db')]),
    ));
  printTable(
    ['Apple records', 'Kairos: import, merge and total', 'healthkit-to-sqlite', 'Times as fast'],
    [
      [
        count(records),
        milliseconds(ours),
        theirs ? milliseconds(theirs) : 'not set',
        theirs ? (theirs / ours).toFixed(1) : '',
      ],
    ],
  );
}

async function latency(seed) {
  await using study = await testStudy({ now: NOW });
  await study.roster(simulatedRoster(seed, FULL ? 40_000 : 4000, Date.parse(NOW)));
  const path = await appleZip(study.scratch.path('export.zip'), FULL ? 500_000 : 200_000, seed);
  const ids = (await study.api.participants.list({ limit: 50 })).rows.map(({ id }) => id);
  const calls = {
    'List people': (turn) => study.api.participants.list({ offset: turn % 100, limit: 25 }),
    'Edit a person': (turn) =>
      study.api.participants.setStatus({ ids: [ids[turn % 50]], status: turn % 100 < 50 ? 'paused' : 'active' }),
    'Coverage map': () => study.api.observations.coverage({ kind: 'activity' }),
    'Overdue exports': () => study.api.imports.overdue(),
  };
  async function sample(goOn) {
    const times = Object.keys(calls).map(() => []);
    for (let turn = 0; goOn(turn); turn++) {
      for (const [index, call] of Object.values(calls).entries()) times[index].push(await timed(() => call(turn)));
      await sleep(20);
    }
    return times;
  }
  const idle = await sample((turn) => turn < 20);
  let running = true;
  const importing = importInto(study, path, ids[0]).finally(() => (running = false));
  const [busy] = await Promise.all([sample(() => running), importing]);
  printTable(
    ['Call', 'Idle, median', 'During an import, 95th percentile', 'Calls'],
    Object.keys(calls).map((name, index) => [
      name,
      milliseconds(quantile(idle[index], 0.5)),
      milliseconds(quantile(busy[index], 0.95)),
      busy[index].length,
    ]),
  );
}

async function memory(seed) {
  using scratch = scratchFolder();
  const reporter = scratch.write(
    'peak.cjs',
    "process.on('exit', () => console.error(`peak ${process.resourceUsage().maxRSS}`));",
  );
  const inputs = {
    'export.xml': appleChunks(5_300_000, seededRandom(seed)),
    'Records.json': recordsChunks(3_200_000, seededRandom(seed)),
  };
  const rows = [];
  for (const [name, chunks] of Object.entries(inputs)) {
    const path = scratch.path(name);
    await pipeline(Readable.from(chunks), createWriteStream(path));
    const { time, stderr, taken } = await importByCommand(scratch, path, { NODE_OPTIONS: `--require ${reporter}` });
    const peak = Math.max(...Array.from(stderr.matchAll(/peak (\d+)/g), ([, kilobytes]) => Number(kilobytes)));
    rows.push([
      name,
      `${(statSync(path).size / 1e9).toFixed(2)} GB`,
      count(taken),
      milliseconds(time),
      `${Math.round((peak * 1024) / 1e6)} MB`,
    ]);
    rmSync(path);
  }
  printTable(['File', 'Size', 'Records taken', 'Time', 'Peak memory of the whole process'], rows);
}

export default async function ({ seed }) {
  const parts = process.env.KAIROS_BENCH_PARTS?.split(',') ?? [
    'readers',
    'peer',
    'latency',
    ...(FULL ? ['memory'] : []),
  ];
  for (const part of parts) await { readers, peer, latency, memory }[part](seed);
}
