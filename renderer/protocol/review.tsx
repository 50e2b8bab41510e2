import { Button, Group, Modal, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { Protocol } from '../../main/common/protocol/protocol.ts';
import { countOfPeople } from '../../main/common/words.ts';
import { api, type JobResult } from '../app/core.ts';
import { DataTable } from '../components/data-table.tsx';
import { useJob } from '../components/job.tsx';
import { Figure } from '../components/page.tsx';
import { showDone } from '../components/states.tsx';

type Props = {
  impact: JobResult<typeof api.protocol.preview>;
  draft: Protocol;
  basedOn: number;
  onClose: () => void;
  onSaved: () => void;
};

const SECTION_NAMES: Record<string, string> = {
  timezone: 'time zone',
  startsOn: 'when phases begin',
  collect: 'data collected',
};

export function Review({ impact, draft, basedOn, onClose, onSaved }: Props) {
  const [note, setNote] = useState('');
  const save = useJob(api.protocol.save, ({ version }) => {
    showDone(`Saved version ${version}.`);
    onSaved();
    onClose();
  });
  return (
    <Modal opened onClose={onClose} title="Whom this change affects" size="xl">
      <Stack>
        <Text size="sm">
          Changed: {impact.sections.map((section) => SECTION_NAMES[section] ?? section).join(', ')}. Phase dates change
          from tomorrow, so days already lived keep the phase that they had. Everything else applies at once.
        </Text>
        <Group gap="xl">
          <Figure label="Covered by the new version" value={countOfPeople(impact.covered)} />
          <Figure label="Get new phase dates" value={countOfPeople(impact.rescheduled)} />
          {impact.allocated > 0 && <Figure label="Allocated to an arm now" value={countOfPeople(impact.allocated)} />}
        </Group>
        {impact.examples.length > 0 && (
          <div style={{ maxHeight: 280, overflowY: 'auto' }}>
            <DataTable
              label="People with new phase dates"
              rows={impact.examples}
              columns={[
                {
                  title:
                    impact.rescheduled > impact.examples.length ? `First ${impact.examples.length}` : 'Participant',
                  cell: ({ participant }) => participant,
                  width: 110,
                },
                { title: 'Now', cell: ({ before }) => before },
                { title: 'After the change', cell: ({ after }) => after },
              ]}
            />
          </div>
        )}
        <TextInput
          label="Why are you changing it?"
          data-autofocus
          value={note}
          onChange={({ target }) => setNote(target.value)}
        />
        {save.status}
        <Group justify="flex-end">
          <Button variant="default" onClick={onClose}>
            Keep editing
          </Button>
          <Button loading={save.isPending} onClick={() => save.mutate({ protocol: draft, note, basedOn })}>
            Save as version {basedOn + 1}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
