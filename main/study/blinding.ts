import type { Protocol } from '../common/protocol/protocol.ts';
import type { Acting, Actor } from '../rpc/actor.ts';
import type { ExportTable } from '../rpc/feature.ts';
import { protocolVersions } from './protocols.ts';

/** Arms differ in what people are sent, so these would give away the arm behind each code. */
const TREATMENT_TABLES = ['messages', 'decisions', 'suggestions'];

export function tablesShownTo({ store, actor }: Acting, tables: ExportTable[]): ExportTable[] {
  const isBlind = actor.role === 'analyst' && protocolVersions(store).some(({ protocol }) => protocol.arms.length > 1);
  return isBlind ? tables.filter(({ name }) => !TREATMENT_TABLES.includes(name)) : tables;
}

/** Analysts get the design without the phone numbers of those on call. */
export function protocolShownTo(actor: Actor, protocol: Protocol): Protocol {
  if (actor.role !== 'analyst') return protocol;
  const { messaging } = protocol;
  return { ...protocol, messaging: { ...messaging, safety: { ...messaging.safety, onCall: [] } } };
}
