import { Protocol } from '../common/protocol/protocol.ts';
import type { Instant } from '../common/time.ts';
import type { Acting } from '../rpc/actor.ts';
import type { Store } from '../store/store.ts';

export type ProtocolVersion = { version: number; protocol: Protocol; note: string; actor: string; createdAt: Instant };

/** Versions never change, so each is parsed once per connection. */
const parsed = new WeakMap<Store, ProtocolVersion[]>();

/** Oldest first. */
export function protocolVersions(store: Store): ProtocolVersion[] {
  const latest = store.value<number>('SELECT max(version) FROM protocol_versions');
  let versions = parsed.get(store);
  if (!versions || versions.length !== latest) {
    versions = store
      .all<Omit<ProtocolVersion, 'protocol'> & { protocol: string }>(
        'SELECT version, protocol, note, actor, created_at AS createdAt FROM protocol_versions ORDER BY version',
      )
      .map((row) => ({ ...row, protocol: Protocol.parse(JSON.parse(row.protocol)) }));
    parsed.set(store, versions);
  }
  return versions;
}

export const currentVersion = (store: Store): ProtocolVersion => protocolVersions(store).at(-1)!;
export const currentProtocol = (store: Store): Protocol => currentVersion(store).protocol;

/** The latest definition of a phase, which may since have been removed from the protocol. */
export function phaseByKey(store: Store, key: string) {
  return protocolVersions(store)
    .flatMap(({ protocol }) => protocol.phases)
    .findLast((phase) => phase.key === key);
}

export function addProtocolVersion({ store, actor, now }: Acting, protocol: Protocol, note: string): number {
  const sql = 'INSERT INTO protocol_versions (protocol, note, actor, created_at) VALUES (?, ?, ?, ?)';
  return store.run(sql, JSON.stringify(protocol), note, actor.name, now).id;
}
