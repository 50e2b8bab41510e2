import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { TABLES } from '../../main/api/features.ts';
import { addParticipant } from '../../main/study/participants.ts';
import { foundInFiles } from '../support/bytes.ts';
import { cliPath, kairos, kairosJson } from '../support/cli.ts';
import { eventLog, routineEvents } from '../support/files.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testCore, testStudy } from '../support/study.ts';

const PASSPHRASE = { KAIROS_BACKUP_PASSPHRASE: 'several long words' };

function computer(scratch, name) {
  const [HOME, TMPDIR] = [scratch.path(name, 'home'), scratch.path(name, 'tmp')];
  for (const folder of [HOME, TMPDIR]) mkdirSync(folder, { recursive: true });
  return { HOME, TMPDIR, KAIROS_CONFIG_DIR: '', XDG_CONFIG_HOME: '', LOCALAPPDATA: '', ...PASSPHRASE };
}

test("a default study's folder, the logs and the temporary folder reveal nobody", async () => {
  using scratch = scratchFolder();
  const env = computer(scratch, 'laptop');
  const personal = ['Quillon', '4155550177', 'marzipanique'];
  const run = async (...args) => {
    const { stdout, stderr } = await kairos([...args, '--study', scratch.path('laptop', 'study')], env);
    scratch.write(`laptop/${args[0]}.log`, stderr);
    return stdout;
  };
  expect(await run('init')).toMatch(/no keychain[^]*Recovery key: ([\dA-F]{8}-){7}/);
  await run('participants', 'import', scratch.write('roster.csv', 'id,name,phone\np,Quillon,+14155550177\n'));
  await run('import', scratch.write('events.csv', eventLog(['p,2024-02-20T10:00:00,marzipanique'])));
  expect(await run('export', 'participants', '--identified')).toContain('Quillon');
  await Promise.all([run('backup'), run('backup', '--out', scratch.path('laptop', 'portable.kairos')), run('doctor')]);

  expect(foundInFiles(personal, scratch.dir)).toEqual(personal);
  expect(foundInFiles(personal, scratch.path('laptop'))).toEqual([]);
  await expect(run('participants', 'erase', 'p')).rejects.toMatchObject({
    stderr: expect.stringMatching(/needs --yes/),
  });
  expect(await run('participants', 'erase', 'p', '--yes')).toMatch(/Erased 1 person[^]*1 portable backup/);
});

test('a backup taken during writes restores under another home, with only its passphrase, to the exports of that moment', async () => {
  await using study = await testStudy();
  const { scratch, api } = study;
  await study.import('events.csv', eventLog(routineEvents('first', '2024-01-01', 30)), { enroll: true });
  const file = scratch.path('portable.kairos');
  let done = false;
  const backingUp = kairos(['backup', '--out', file, '--study', study.dir], PASSPHRASE).finally(() => (done = true));
  const acting = { store: study.store, actor: { name: 'writer' }, now: 0 };
  let written = 0;
  for (; !done; await delay(2)) {
    addParticipant(acting, `w${String(written++).padStart(7, '0')}`, { name: 'Written meanwhile' }, 'console');
  }
  await backingUp;

  const env = computer(scratch, 'other');
  const there = ['--study', scratch.path('other', 'study')];
  const { participants } = await kairosJson(['restore', file, ...there], env);
  const caught = participants - 1;
  expect(caught).toBeGreaterThan(0);
  expect(caught).toBeLessThan(written);

  // Each write enrolled one person, so taking away the later ones gives the study as it was.
  study.store.run('DELETE FROM participant_keys WHERE code >= ?', `w${String(caught).padStart(7, '0')}`);
  await using restored = await testCore();
  await restored.api.study.open({
    folder: restored.core.files.grant(there[1]),
    recoveryKey: (await api.keys.showRecoveryKey()).recoveryKey,
  });
  for (const { name } of TABLES) expect(await restored.table(name), name).toEqual(await study.table(name));
  expect(await kairosJson(['doctor', ...there], env)).toMatchObject({ ok: true });
  expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith('kairos'))).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'a disk that fills during a backup, a restore, an erasure or a change of key leaves a study that opens',
  async () => {
    await using study = await testStudy();
    const { api, finish, dir, core } = study;
    await study.import(
      'events.csv',
      eventLog([...routineEvents('p', '2020-01-01', 1000), 'q,2024-01-01T10:00:00,meal']),
      { enroll: true },
    );
    const { path } = await finish(api.backups.now());
    await api.study.close();
    // A limit on the size of files fails writes part-way, as a full disk does.
    const onFullDisk = (...args) =>
      promisify(execFile)('sh', [
        '-c',
        'ulimit -f 600; exec "$@"',
        'sh',
        process.execPath,
        cliPath,
        ...args,
        '--study',
        dir,
      ]);

    for (const command of [
      ['backup'],
      ['restore', path, '--replace'],
      ['key', 'replace', '--yes'],
      ['participants', 'erase', 'q', '--yes'],
    ]) {
      await expect(onFullDisk(...command)).rejects.toMatchObject({
        stderr: expect.stringMatching(/^The disk[^\n]+full[^\n]+\n$/),
      });
      expect(await finish(api.safekeeping.doctor({ folder: core.files.grant(dir) }))).toMatchObject({ ok: true });
    }
    await api.study.open({ folder: core.files.grant(dir) });
    expect((await study.table('entries')).filter(({ participant }) => participant === 'p')).toHaveLength(4000);
    expect([dir, join(dir, 'backups')].flatMap((folder) => readdirSync(folder)).join()).not.toContain('partial');
  },
);
