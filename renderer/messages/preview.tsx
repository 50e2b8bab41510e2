import { Badge, Group, SegmentedControl } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { countOfPeople, formatCount } from '../../main/common/words.ts';
import type { BulkRow } from '../../main/nudges/bulk.ts';
import type { api, JobResult } from '../app/core.ts';
import { DataTable, Pager } from '../components/data-table.tsx';
import { formatDate } from '../components/format.ts';
import { Section } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';

const SHOWN = 10;

function whatHappens({ outcome, reason, at = '' }: BulkRow): string | undefined {
  if (outcome === 'wait')
    return `Waits for quiet hours to end: ${formatDate(at.slice(0, 10))}, ${at.slice(11, 16)} their time`;
  return outcome === 'send' ? 'Goes now' : `Excluded: ${reason}`;
}

export function Preview({ preview, children }: { preview: JobResult<typeof api.nudges.preview>; children: ReactNode }) {
  const [outcome, setOutcome] = useState('all');
  const [page, setPage] = useState(1);
  const { recipients, waiting, excluded, reasons, people } = preview;
  const rows = people.filter((row) => outcome === 'all' || row.outcome === outcome);
  const groups = [
    { value: 'all', label: `All (${formatCount(people.length)})` },
    { value: 'send', label: `Go now (${formatCount(recipients - waiting)})` },
    { value: 'wait', label: `Must wait (${formatCount(waiting)})` },
    { value: 'excluded', label: `Excluded (${formatCount(excluded)})` },
  ];
  return (
    <Section title={`This would reach ${countOfPeople(recipients)}`} actions={children}>
      <Group gap="xs">
        <SegmentedControl
          aria-label="Who is shown"
          data={groups}
          value={outcome}
          onChange={(next) => (setOutcome(next), setPage(1))}
        />
        {reasons.map(({ reason, count }) => (
          <Badge key={reason} color="orange">
            {reason}: {formatCount(count)}
          </Badge>
        ))}
      </Group>
      {rows.length === 0 ? (
        <Empty title="Nobody" />
      ) : (
        <DataTable
          label="Preview"
          rows={rows.slice((page - 1) * SHOWN, page * SHOWN)}
          columns={[
            { title: 'Participant', cell: ({ participant }) => participant, width: 120 },
            { title: 'Their text', cell: (row) => row.outcome !== 'excluded' && row.text },
            { title: 'What happens', cell: whatHappens },
          ]}
        />
      )}
      <Pager total={rows.length} page={page} onChange={setPage} size={SHOWN} />
    </Section>
  );
}
