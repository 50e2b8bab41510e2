import { randomText } from '../../main/common/sync/envelope.ts';
import type { Tracker, Values } from '../../main/common/trackers/tracker.ts';
import { currentPosition, locatesEntries } from './device/location.ts';
import type { Of } from './history.ts';
import type { Paired } from './session.ts';

/** What a form starts with. Times are text as the time fields hold it, and no `time` means now. */
export type Draft = {
  tracker: Tracker;
  values: Values;
  time?: string;
  until?: string;
  phrase?: string;
  doubts?: string[];
  edits?: Of<'entry'>;
};

/** Returns the entry's id, unless it could not be saved. `keepsTime` is for an edit that left the time alone. */
export async function saveEntry(
  { session, view }: Paired,
  { tracker, values, time, until, phrase, edits }: Draft,
  keepsTime = false,
) {
  const instant = (text: string) => new Date(text.length === 10 ? `${text}T12:00` : text).getTime();
  const when =
    edits && keepsTime
      ? { time: edits.time, byClock: edits.byClock, skew: edits.skew }
      : { time: time ? instant(time) : Date.now(), byClock: !time };
  const entry = edits?.entry ?? randomText(12);
  const revision = edits ? edits.revision + 1 : 0;
  const { key, version } = tracker;
  const saved = await session.record({
    type: 'entry',
    entry,
    revision,
    tracker: key,
    version,
    values,
    phrase,
    ...when,
    until: until ? instant(until) : undefined,
  });
  if (saved && !time && !edits && view.asks.location && locatesEntries(session))
    void session.attempt(async () => session.phone.record({ type: 'position', position: await currentPosition() }));
  return saved ? entry : undefined;
}
