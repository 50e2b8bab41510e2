import type { Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';

export type TrackerField = { key: string; name: string; type: 'number' | 'choice' | 'short-text' };
export type Tracker = { key: string; version: number; name: string; fields: TrackerField[] };

/** What an event log can say about an event. Its label is a category; its place and food are the person's own words. */
export const EVENT_FIELDS: TrackerField[] = [
  { key: 'label', name: 'Label', type: 'choice' },
  { key: 'location', name: 'Location', type: 'short-text' },
  { key: 'food', name: 'Food', type: 'short-text' },
  { key: 'kcal', name: 'Energy (kcal)', type: 'number' },
];

/** The latest version of each tracker. */
export function trackers(store: Store): Tracker[] {
  return store
    .all<{ key: string; version: number; definition: string }>(
      'SELECT key, max(version) AS version, definition FROM trackers GROUP BY key',
    )
    .map(({ key, version, definition }) => ({ ...(JSON.parse(definition) as Tracker), key, version }));
}

/** The tracker that an event log goes into, which is created on first use. */
export function eventTracker(store: Store, key: string, now: Instant): Tracker {
  const definition = JSON.stringify({ name: key, fields: EVENT_FIELDS });
  store.run('INSERT INTO trackers VALUES (?, 1, ?, ?) ON CONFLICT DO NOTHING', key, definition, now);
  return trackers(store).find((tracker) => tracker.key === key)!;
}
