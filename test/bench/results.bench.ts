import { spawnSync } from 'node:child_process';
import { seededRandom } from '../../main/common/random.ts';
import { cliPath } from '../support/cli.ts';
import { finishedStudy } from '../support/results.ts';
import { milliseconds, printTable, timed } from './measure.ts';

const PEAK_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const COMMANDS = {
  'analyze phases': () => ['analyze', 'phases'],
  'report, PDF': (out) => ['report', '--out', out('report.pdf')],
  'report, zip with daily data': (out) => ['report', '--out', out('report.zip')],
  'export daily': (out) => ['export', 'daily', '--out', out('daily.csv')],
  'export daily, standard output': () => ['export', 'daily'],
  'export package': (out) => ['export', 'package', '--out', out('data.zip')],
};

/** The middle column has the people of the last and a seventh of its rows, which shows whether memory follows rows. */
export default async ({ seed }) => {
  const large = process.env.KAIROS_BENCH_FULL ? 40_000 : 4000;
  const sizes = [
    [400, 1],
    [large, 7],
    [large, 1],
  ];
  const rows = Object.keys(COMMANDS).map((name) => [name]);
  for (const [people, everyDays] of sizes) {
    const random = seededRandom(seed, 'results');
    await using study = await finishedStudy(people, (_, day) => (day % everyDays ? null : Math.round(9000 * random())));
    for (const [index, command] of Object.values(COMMANDS).entries()) {
      const args = ['--import', PEAK_MEMORY, cliPath, ...command(study.scratch.path), '--study', study.dir];
      let run;
      const time = await timed(
        () => (run = spawnSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' })),
      );
      if (run.status !== 0) throw new Error(run.stderr);
      rows[index].push(`${milliseconds(time)}, ${Math.round(Number(run.stderr.trim().split('\n').at(-1)) / 1024)} MB`);
    }
  }
  const titles = sizes.map(
    ([people, everyDays]) => `${people.toLocaleString('en')} people, ${Math.ceil(98 / everyDays)} days each`,
  );
  printTable(['CLI: time, peak memory', ...titles], rows);
};
