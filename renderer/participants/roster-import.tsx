import { Alert, Button, Group, Select, SimpleGrid, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { rosterNotes, STANDING_LABELS } from '../../main/common/participants.ts';
import { countOfPeople, formatCount } from '../../main/common/words.ts';
import { api, type JobResult } from '../app/core.ts';
import { DataTable } from '../components/data-table.tsx';
import { FileDrop } from '../components/file-drop.tsx';
import { formatDate } from '../components/format.ts';
import { useJob } from '../components/job.tsx';
import { Problem, showDone } from '../components/states.tsx';
import { BadRows, ConventionFields } from '../components/table-reading.tsx';

type Request = Parameters<typeof api.roster.preview>[0];
type Preview = JobResult<typeof api.roster.preview>;

const CHANGES = { new: 'New', changed: 'Changed', same: 'As before' };

export function RosterImport({ onDone }: { onDone: () => void }) {
  const [shown, setShown] = useState<{ request: Request; preview: Preview }>();
  const read = useJob(api.roster.preview, (preview, request) => setShown({ request, preview }));
  const enrol = useJob(
    api.roster.import,
    ({ added, updated }) => (showDone(`Added ${countOfPeople(added)} and changed ${formatCount(updated)}.`), onDone()),
  );

  if (!shown) {
    return (
      <Stack>
        <FileDrop
          title="Drop a roster here"
          hint="A CSV or Excel file with one row for each person. Only an id column is needed."
          filters={[{ name: 'Tables', extensions: ['csv', 'tsv', 'txt', 'xlsx'] }]}
          onFiles={([file]) => read.mutate({ file: file!.handle })}
        />
        {read.status}
      </Stack>
    );
  }

  const { request, preview } = shown;
  const columns = preview.header.flatMap((label, position) => (label ? [{ label, value: String(position) }] : []));
  const affected = preview.added + preview.updated;
  return (
    <Stack>
      <Text size="sm">Check which column holds what. Nothing is saved until you import.</Text>
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs">
        {preview.fields.map(({ field, label, column }) => (
          <Select
            key={field}
            label={label}
            placeholder="None"
            clearable
            data={columns}
            value={column === null ? null : String(column)}
            onChange={(position) =>
              read.mutate({
                ...request,
                columns: { ...request.columns, [field]: position === null ? null : Number(position) },
              })
            }
          />
        ))}
        <ConventionFields value={request} onChange={(conventions) => read.mutate({ ...request, ...conventions })} />
      </SimpleGrid>
      {preview.ignoredColumns.length > 0 && (
        <Text size="sm" c="dimmed">
          Columns not used: {preview.ignoredColumns.join(', ')}
        </Text>
      )}
      <Problem error={preview.problem} />
      {rosterNotes(preview).map((note) => (
        <Alert key={note} color="yellow">
          {note}
        </Alert>
      ))}
      {preview.examples.length > 0 && (
        <DataTable
          label="The first rows"
          rows={preview.examples}
          columns={[
            { title: 'Id', cell: ({ id }) => id },
            { title: 'Name', cell: ({ name }) => name },
            { title: 'Phone', cell: ({ phone }) => phone },
            { title: 'Time zone', cell: ({ timezone }) => timezone },
            { title: 'Start', cell: ({ start }) => formatDate(start) },
            {
              title: 'Texts',
              cell: ({ smsConsent }) => smsConsent !== undefined && (smsConsent ? 'Agreed' : 'Not agreed'),
            },
            { title: 'Coach', cell: ({ coach }) => coach },
            {
              title: 'Change',
              cell: ({ change, status }) =>
                CHANGES[change] + (status ? `, ${STANDING_LABELS[status].toLowerCase()}` : ''),
            },
          ]}
        />
      )}
      <BadRows {...preview} />
      {read.status}
      {enrol.status}
      <Group justify="flex-end">
        <Text size="sm" flex={1}>
          {formatCount(preview.added)} new, {formatCount(preview.updated)} changed, {formatCount(preview.unchanged)} as
          before
        </Text>
        <Button variant="default" onClick={() => setShown(undefined)}>
          Choose another file
        </Button>
        <Button
          disabled={affected === 0 || read.isPending}
          loading={enrol.isPending}
          onClick={() => enrol.mutate(request)}
        >
          Import {countOfPeople(affected)}
        </Button>
      </Group>
    </Stack>
  );
}
