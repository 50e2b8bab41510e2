import { Button, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { keepingRows, rpc } from '../app/core.ts';
import { DataTable, PAGE_SIZE, pageOf, PersonLink } from '../components/data-table.tsx';
import { formatDate, formatPercent } from '../components/format.ts';
import { Empty, Loaded, showProblem } from '../components/states.tsx';
import { describeEvidence } from './evidence.ts';

function Followed({ id, reward }: { id: number; reward: number | null }) {
  const record = useMutation(rpc.suggestions.reward.mutationOptions({ onError: showProblem }));
  const answer = (label: string, value: number) => (
    <Button
      size="compact-xs"
      variant={reward === value ? 'filled' : 'default'}
      aria-pressed={reward === value}
      onClick={() => record.mutate({ id, reward: reward === value ? null : value })}
    >
      {label}
    </Button>
  );
  return (
    <Button.Group>
      {answer('Yes', 1)}
      {answer('No', 0)}
    </Button.Group>
  );
}

export function SuggestionList({ participant }: { participant?: string }) {
  const [page, setPage] = useState(1);
  return (
    <Loaded
      query={useQuery(rpc.suggestions.list.queryOptions({ input: { participant, ...pageOf(page) }, ...keepingRows }))}
    >
      {(rows) =>
        rows.length === 0 && page === 1 ? (
          <Empty title="No suggestions yet">
            They are drawn for active people who have logged workouts, or named foods with their energy.
          </Empty>
        ) : (
          <>
            <DataTable
              label="Suggestions"
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                { title: 'Day', cell: ({ date }) => formatDate(date), width: 120 },
                ...(participant
                  ? []
                  : [
                      {
                        title: 'Participant',
                        cell: (row: { participant: string }) => <PersonLink id={row.participant} />,
                      },
                    ]),
                {
                  title: 'Suggestion and evidence',
                  cell: ({ text, evidence }) => (
                    <>
                      {text}
                      <Text size="xs" c="dimmed">
                        {describeEvidence(evidence)}
                      </Text>
                    </>
                  ),
                },
                { title: 'Probability', numeric: true, cell: ({ probability }) => formatPercent(probability) },
                { title: 'Followed?', cell: ({ id, reward }) => <Followed id={id} reward={reward} /> },
              ]}
            />
            <Group justify="flex-end" gap="xs" mt="xs">
              <Button variant="default" size="xs" disabled={page === 1} onClick={() => setPage(page - 1)}>
                Previous
              </Button>
              <Button variant="default" size="xs" disabled={rows.length < PAGE_SIZE} onClick={() => setPage(page + 1)}>
                Next
              </Button>
            </Group>
          </>
        )
      }
    </Loaded>
  );
}
