import { expect, test } from 'vitest';
import { testCore } from '../../test/support/study.ts';

async function simulated(seed) {
  const demo = await testCore();
  const folder = demo.core.files.grant(demo.dir);
  await demo.finish(demo.api.study.simulate({ folder, participants: 4, days: 60, seed }));
  await demo.api.study.open({ folder });
  return demo;
}

test('a seed fixes the study, which can never go live', async () => {
  await using first = await simulated(5);
  await using again = await simulated(5);
  await using other = await simulated(6);
  for (const table of ['daily', 'decisions']) {
    expect(await again.table(table)).toEqual(await first.table(table));
    expect(await other.table(table)).not.toEqual(await first.table(table));
  }
  await expect(first.api.sending.setLive({ live: true })).rejects.toThrow(/never go live/);
});
