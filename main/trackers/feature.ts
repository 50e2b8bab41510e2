import type { Cell, ExportTable, Feature } from '../rpc/feature.ts';
import { rowsByPerson } from '../study/tables.ts';
import { EVENT_FIELDS, trackers } from './definitions.ts';
import { entriesOf } from './entries.ts';

const entriesTable: ExportTable = {
  name: 'entries',
  description: 'Every logged event and tracker entry',
  columns(store) {
    const fields = Map.groupBy(
      [...EVENT_FIELDS, ...trackers(store).flatMap((tracker) => tracker.fields)],
      ({ key }) => key,
    );
    return [
      { name: 'participant', description: 'Participant id' },
      { name: 'time', description: 'Local time, with its offset' },
      { name: 'tracker', description: 'The tracker that the entry belongs to' },
      ...Array.from(fields, ([name, uses]) => ({
        name,
        description: uses[0]!.name,
        identifying: name !== 'label' && uses.some(({ type }) => type.endsWith('text')),
      })),
      { name: 'source', description: 'Where the entry came from' },
    ];
  },
  rows: rowsByPerson((store, person) =>
    entriesOf(store, person.id).map(({ at, tracker, fields, source }) => ({
      ...Object.fromEntries<Cell>(
        Object.entries(fields).map(([key, value]) => [key, Array.isArray(value) ? value.join('; ') : value]),
      ),
      time: person.local.isoText(at),
      tracker,
      source,
    })),
  ),
};

export const trackersFeature: Feature = { tables: [entriesTable] };
