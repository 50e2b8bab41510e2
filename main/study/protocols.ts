import type { MessageKind } from '../common/protocol/phases.ts';
import { Protocol } from '../common/protocol/protocol.ts';
import { LocalTime, type Day, type Instant } from '../common/time.ts';
import type { Acting } from '../rpc/actor.ts';
import type { Store } from '../store/store.ts';

/** Its phases and arms apply to people who enrolled under version `coversFrom` or a later one. */
type Activation = { coversFrom: number; approval: string | null; approvedOn: Day | null };

export type ProtocolVersion = Activation & {
  version: number;
  protocol: Protocol;
  note: string;
  actor: string;
  createdAt: Instant;
};

type Enrolled = { enrolledVersion: number };

/** Versions never change, so each is parsed once per connection. */
const parsed = new WeakMap<Store, ProtocolVersion[]>();

/** Oldest first. */
export function protocolVersions(store: Store): ProtocolVersion[] {
  const latest = store.value<number>('SELECT max(version) FROM protocol_versions');
  let versions = parsed.get(store);
  if (!versions || versions.length !== latest) {
    versions = store
      .all<Omit<ProtocolVersion, 'protocol'> & { protocol: string }>(
        `SELECT version, protocol, note, actor, created_at AS createdAt, covers_from AS coversFrom, approval, approved_on AS approvedOn
         FROM protocol_versions ORDER BY version`,
      )
      .map((row) => ({ ...row, protocol: Protocol.parse(JSON.parse(row.protocol)) }));
    parsed.set(store, versions);
  }
  return versions;
}

export const currentVersion = (store: Store): ProtocolVersion => protocolVersions(store).at(-1)!;
export const currentProtocol = (store: Store): Protocol => currentVersion(store).protocol;

/** Today, in the study's own zone. */
export const studyDay = ({ store, now }: Acting): Day => new LocalTime(currentProtocol(store).timezone).dayOf(now);

export const covers = ({ coversFrom }: ProtocolVersion, { enrolledVersion }: Enrolled): boolean =>
  enrolledVersion >= coversFrom;

/** The protocol as it holds for one person, who keeps their phases and arms where an amendment covered only newcomers. */
export function protocolFor(store: Store, person: Enrolled): Protocol {
  const versions = protocolVersions(store);
  const [latest, own] = [versions.at(-1)!, versions.findLast((version) => covers(version, person))!];
  if (own === latest) return latest.protocol;
  // Stopping a kind of message reaches everyone.
  const withStops = <Item extends { key: string; messages: MessageKind[] }>(items: Item[], current: Item[]) =>
    items.map((item) => {
      const allowed = current.find(({ key }) => key === item.key)?.messages ?? item.messages;
      return { ...item, messages: item.messages.filter((kind) => allowed.includes(kind)) };
    });
  const { phases, arms, startsOn, allocation } = own.protocol;
  return {
    ...latest.protocol,
    startsOn,
    allocation,
    phases: withStops(phases, latest.protocol.phases),
    arms: withStops(arms, latest.protocol.arms),
  };
}

/** The latest definition of a phase, which may since have been removed from the protocol. */
export function phaseByKey(store: Store, key: string) {
  return protocolVersions(store)
    .flatMap(({ protocol }) => protocol.phases)
    .findLast((phase) => phase.key === key);
}

export function addProtocolVersion(
  { store, actor, now }: Acting,
  protocol: Protocol,
  note: string,
  { coversFrom = 1, approval = null, approvedOn = null }: Partial<Activation> = {},
): number {
  const sql =
    'INSERT INTO protocol_versions (protocol, note, actor, created_at, covers_from, approval, approved_on) VALUES (?, ?, ?, ?, ?, ?, ?)';
  return store.run(sql, JSON.stringify(protocol), note, actor.name, now, coversFrom, approval, approvedOn).id;
}
