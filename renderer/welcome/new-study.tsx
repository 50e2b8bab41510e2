import { Button, Modal, Radio, Stack, TextInput } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, rpc, shell } from '../app/core.ts';
import { ZonePicker } from '../components/pickers.tsx';
import { Problem } from '../components/states.tsx';

export function NewStudy({ opened, onClose }: { opened: boolean; onClose: () => void }) {
  const { data: templates = [] } = useQuery(rpc.study.templates.queryOptions());
  const [name, setName] = useState('');
  const [template, setTemplate] = useState('observational');
  const [timezone, setTimezone] = useState(() => new Intl.DateTimeFormat().resolvedOptions().timeZone);
  const create = useMutation({
    async mutationFn() {
      const folder = await shell.chooseSaveLocation({ title: "Where should the study's folder go?", name });
      if (folder) await api.study.create({ folder: folder.handle, name, template, timezone });
    },
  });

  return (
    <Modal opened={opened} onClose={onClose} title="Create a study" size="lg">
      <form onSubmit={(event) => (event.preventDefault(), create.mutate())}>
        <Stack>
          <TextInput
            label="Study name"
            required
            data-autofocus
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <Radio.Group
            label="Template"
            description="You can change every part of it later."
            value={template}
            onChange={setTemplate}
          >
            <Stack gap="sm" mt="xs">
              {templates.map((option) => (
                <Radio key={option.key} value={option.key} label={option.name} description={option.summary} />
              ))}
            </Stack>
          </Radio.Group>
          <ZonePicker
            description="For people who have no zone of their own."
            value={timezone}
            onChange={(zone) => setTimezone(zone ?? timezone)}
          />
          <Problem error={create.error} />
          <Button type="submit" loading={create.isPending}>
            Choose a folder and create
          </Button>
        </Stack>
      </form>
    </Modal>
  );
}
