import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { rpc } from '../app/core.ts';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { DataTable } from '../components/data-table.tsx';
import { formatDay, formatMoment } from '../components/format.ts';
import { Loaded } from '../components/states.tsx';

export function Versions({ change }: ProtocolSectionProps) {
  return (
    <Loaded query={useQuery(rpc.protocol.history.queryOptions())}>
      {(versions) => (
        <DataTable
          label="Versions"
          rows={versions}
          columns={[
            { title: 'Version', cell: ({ version }) => version },
            { title: 'Saved', cell: ({ createdAt }) => formatMoment(createdAt) },
            { title: 'By', cell: ({ actor }) => actor },
            { title: 'Why', cell: ({ note }) => note },
            {
              title: 'Approval',
              cell: ({ approval, approvedOn, coversFrom, version }) =>
                approval &&
                `${approval}, ${formatDay(approvedOn!)}${coversFrom === version ? ', new participants only' : ''}`,
            },
            { title: 'Phases', cell: ({ protocol }) => protocol.phases.map(({ name }) => name).join(' → ') },
            {
              title: 'Use again',
              cell: ({ version, protocol }) =>
                version < versions.length && (
                  <Button variant="default" size="compact-xs" onClick={() => change(protocol)}>
                    Copy into the editor
                  </Button>
                ),
            },
          ]}
        />
      )}
    </Loaded>
  );
}
