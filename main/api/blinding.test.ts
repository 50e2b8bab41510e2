import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testStudy } from '../../test/support/study.ts';

test('nothing that an analyst reads or exports names a person, a place or an arm', async () => {
  await using study = await testStudy();
  await study.revise((protocol) => {
    protocol.arms = ['nudged', 'waitlisted'].map((key) => ({ key, name: key }));
    protocol.messaging.safety.onCall = ['+15005550199'];
  });
  await study.roster('id,name,phone,sms consent,coach\np1,Alder,+15005550101,yes,Rowan\np2,Birch,,,Rowan');
  await study.import('log.csv', 'participant,time,label,location\np1,2024-01-02 10:00,snack,Larch Road\n');
  await study.api.inbox.simulate({ participant: 'p1', text: 'Call me at Cedar House' });
  await study.api.triage.record({ participant: 'p1', kind: 'note', text: 'Lives with Hazel' });
  const analyst = study.as('analyst');

  let exported = '';
  for (const { name } of await analyst.exports.tables())
    for await (const chunk of await analyst.exports.stream({ table: name })) exported += chunk;
  expect(exported).toMatch(/p1,.*snack/);
  expect(exported).toMatch(/Group [AB]/);
  expect(exported).not.toMatch(/alder|rowan|larch|cedar|hazel|5550101|nudged|waitlisted/i);
  await expect(analyst.exports.stream({ table: 'messages' })).rejects.toThrow(/no table/);

  const file = study.scratch.path('protocol.json');
  await analyst.exports.protocol({ file: study.core.files.grant(file) });
  const design = [await analyst.protocol.get(), await analyst.protocol.history(), readFileSync(file, 'utf8')];
  expect(JSON.stringify(design)).not.toContain('5550199');
  expect(JSON.stringify(await study.api.protocol.get())).toContain('5550199');
});
