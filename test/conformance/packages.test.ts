import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { launchApp, see } from '../support/app.ts';
import { projectRoot, scratchFolder } from '../support/scratch.ts';

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

test('the npm tarball trains models outside the checkout', () => {
  using scratch = scratchFolder();
  run(projectRoot, 'npm', 'pack', '--pack-destination', scratch.dir);
  const tarball = scratch.path(readdirSync(scratch.dir)[0]);
  run(scratch.dir, 'npm', 'install', '--prefix', scratch.dir, '--ignore-scripts', tarball);
  const kairos = (...args) =>
    JSON.parse(run(scratch.dir, scratch.path('node_modules/.bin/kairos'), ...args, '--study', 'demo', '--json'));
  kairos('demo', '--participants', '5');
  expect(kairos('train', '--models', 'forest,ffnn').trained).toBeGreaterThan(0);
  expect(kairos('triage')).toBeInstanceOf(Array);
});

test.runIf(process.platform === 'linux')('the packaged app trains models outside the checkout', async () => {
  using scratch = scratchFolder();
  // Playwright attaches through the inspector, which a released app refuses.
  const settings = [
    `--config.directories.output=${scratch.dir}`,
    '--config.electronFuses.enableNodeCliInspectArguments=true',
  ];
  run(projectRoot, 'npm', 'run', 'package', '--', '--linux', 'dir', ...settings);
  await using app = await launchApp({ packaged: scratch.path('linux-unpacked', 'kairos-desktop') });
  await app.button('Explore a simulated study').click();
  await app.goTo('Forecasts');
  await app.button('Train models').click();
  await see(app.page.getByText(/^Trained models for [1-9]/)).toBeVisible();
});
