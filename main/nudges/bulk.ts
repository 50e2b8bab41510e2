import type { ParticipantFilter } from '../common/participants.ts';
import type { MessageKind } from '../common/protocol/phases.ts';
import { defineJob } from '../jobs/job.ts';
import type { Actor } from '../rpc/actor.ts';
import { audit } from '../study/audit.ts';
import { matchingIds } from '../study/listing.ts';
import { personById } from '../study/people.ts';
import { currentProtocol } from '../study/protocols.ts';
import { stopBatch } from './batches.ts';
import { afterQuietHours, type Verdict } from './gate.ts';
import { currentChannel, enqueue, verdictFor } from './outbox.ts';
import { parseTemplate } from '../common/template.ts';
import { fillFor } from './wording.ts';

type BulkRequest = {
  filter: ParticipantFilter;
  text: string;
  kind: MessageKind;
  actor: Actor;
  /** Without one this is a preview. Sending again under the same id reaches nobody twice. */
  batchId?: string;
};

export type BulkRow = {
  participant: string;
  outcome: 'send' | 'wait' | 'excluded';
  text?: string;
  reason?: string;
  at?: string;
};

export const bulkJob = defineJob(
  'nudges.bulk',
  ({ filter, text, kind, actor, batchId }: BulkRequest, { store, now, progress }) => {
    const protocol = currentProtocol(store);
    const parts = parseTemplate(text, protocol);
    const channel = currentChannel(store);
    const ids = matchingIds({ store, actor, now }, filter);
    const people: BulkRow[] = [];

    function consider(id: number) {
      progress(batchId ? 'Queueing messages' : 'Checking each person', people.length / ids.length);
      const person = personById(store, id);
      if (!person) return;
      const goesAt = afterQuietHours(person.local, protocol.messaging.quietHours, now);
      const filled = fillFor(store, person, parts, goesAt);
      let verdict: Verdict =
        batchId && 'text' in filled
          ? enqueue(store, person, { cause: `batch:${batchId}`, batchId, kind, body: filled.text }, now)
          : verdictFor(store, person, { kind, channel }, now, 'queueing');
      if ('problem' in filled && verdict.outcome !== 'refuse') verdict = { outcome: 'refuse', reason: filled.problem };

      const row = { participant: person.code, text: 'text' in filled ? filled.text : undefined };
      if (verdict.outcome === 'refuse') people.push({ ...row, outcome: 'excluded', reason: verdict.reason });
      else
        people.push({
          ...row,
          outcome: verdict.outcome,
          at: person.local.isoText(verdict.at),
          reason: verdict.outcome === 'wait' ? 'Quiet hours' : undefined,
        });
    }

    if (batchId) {
      store.write(() => {
        store.run('INSERT OR IGNORE INTO batches VALUES (?, ?, ?, ?, ?, NULL)', batchId, text, kind, actor.name, now);
        audit({ store, actor, now }, 'nudge.queued', undefined, { batch: batchId, kind, channel, chosen: ids.length });
      });
      try {
        store.bulk(ids, consider);
      } catch (error) {
        stopBatch(store, batchId, 'cancelled');
        throw error;
      }
    } else {
      store.read(() => ids.forEach(consider));
    }

    const excluded = people.filter(({ outcome }) => outcome === 'excluded');
    const reasons = Array.from(
      Map.groupBy(excluded, ({ reason }) => reason!),
      ([reason, rows]) => ({ reason, count: rows.length }),
    );
    return {
      recipients: people.length - excluded.length,
      waiting: people.filter(({ outcome }) => outcome === 'wait').length,
      excluded: excluded.length,
      reasons: reasons.sort((a, b) => b.count - a.count),
      channel,
      batchId,
      people,
    };
  },
);
