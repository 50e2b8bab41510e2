import { expect, test } from 'vitest';
import { sharedPath } from '../support/scratch.ts';
import { walkStudyPath } from '../support/study-path.ts';

test('the whole path works on a real eating log and a real Apple export', async () => {
  const result = await walkStudyPath({
    events: sharedPath('data/events/uom.csv'),
    eventsId: 'uom-2301',
    apple: sharedPath('exports/apple-health/ashtom-hkimport/export.xml'),
  });
  expect(result).toEqual({ pageErrors: [], validatedAgainstSpec: true });
});
