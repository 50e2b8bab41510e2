import { expect, test } from 'vitest';
import { appleRecord, appleWorkout, appleXml, eventLog, routineEvents, zipOf } from '../support/files.ts';
import { scratchFolder } from '../support/scratch.ts';
import { walkStudyPath } from '../support/study-path.ts';

test('a researcher goes from the first screen to a sent text', async () => {
  using scratch = scratchFolder();
  const events = scratch.write(
    'events.csv',
    eventLog(['log-1', 'log-2'].flatMap((id) => routineEvents(id, '2024-01-01', 30))),
  );
  const days = [1, 2, 3, 4, 5, 6].map((day) => `2024-02-0${day}T10:00:00Z`);
  const xml = appleXml([
    ...days.map((start) => appleRecord({ start, value: 4000 })),
    ...days.map((start, index) =>
      appleWorkout({ type: index % 2 ? 'Running' : 'Yoga', start, minutes: 30, kcal: 200 }),
    ),
  ]);
  const apple = scratch.write('export.zip', await zipOf({ 'apple_health_export/export.xml': xml }));

  const { pageErrors } = await walkStudyPath({ events, eventsId: 'log-1', apple });
  expect(pageErrors).toEqual([]);
});
