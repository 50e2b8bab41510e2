import { launchApp } from '../support/app.ts';
import { kairos } from '../support/cli.ts';
import { simulatedRoster } from '../support/roster.ts';
import { testStudy } from '../support/study.ts';
import { compareSizes, timed } from './measure.ts';
import { medianOfRuns, untilShown } from './window.ts';

const RUNS = 9;

const untilRowsChange = (page, control, typed) =>
  untilShown(page, 'table[aria-label="Participants"] tbody', control, typed);

async function inWindow(dir) {
  await using app = await launchApp({ study: dir });
  const { page } = app;
  await page.getByText('people enrolled').waitFor();
  const repeated = (measure) => medianOfRuns(RUNS, measure);
  const open = await repeated(async () => {
    // Reloading empties the window's cache.
    await app.goTo('Home');
    await page.reload();
    await page.getByText('people enrolled').waitFor();
    return untilRowsChange(page, 'nav a[href="#/participants"]');
  });
  const turn = await repeated(() => untilRowsChange(page, 'button[aria-label="next page"]'));
  const search = await repeated((run) =>
    untilRowsChange(
      page,
      'input[type="search"]',
      ['alder', 'birch', 'cedar', 'hazel', 'maple', 'rowan', 'larch', '0123', '0271'][run],
    ),
  );
  return { 'Window: open the table': open, 'Window: next page': turn, 'Window: search': search };
}

export default ({ seed }) =>
  compareSizes([400, 40_000], async (size) => {
    await using study = await testStudy({ template: 'mybehavior', now: new Date().toISOString() });
    const roster = study.scratch.write('roster.csv', simulatedRoster(seed, size));
    const cli = (...args) => kairos([...args, '--study', study.dir, '--json']);
    const list = (input) => timed((run) => study.api.participants.list({ limit: 25, ...input(run) }), 21);
    return {
      'CLI: import the roster': await timed(() => cli('participants', 'import', roster)),
      'CLI: list a page': await timed(() => cli('participants', 'list'), 5),
      'CLI: search': await timed(() => cli('participants', 'list', '--search', 'birch'), 5),
      'CLI: preview a nudge to all': await timed(() => cli('nudge', '--all', '--text', 'Hi {{first_name}}')),
      'Router: first page': await list(() => ({})),
      'Router: last page, by name': await list(() => ({ sort: 'name', offset: size - 25 })),
      'Router: search for one': await list((run) => ({ filter: { search: `0${100 + run}` } })),
      'Router: filter by phase': await list(() => ({ filter: { phase: 'control' } })),
      ...(await inWindow(study.dir)),
    };
  });
