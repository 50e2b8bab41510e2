import { Button, Modal, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { rpc } from '../app/core.ts';
import { Problem } from '../components/states.tsx';

export function Unlock({ folder, reason, onClose }: { folder: string; reason: string; onClose: () => void }) {
  const [recoveryKey, setRecoveryKey] = useState('');
  const open = useMutation(rpc.study.open.mutationOptions());
  return (
    <Modal opened onClose={onClose} title="This study is locked" size="lg">
      <form onSubmit={(event) => (event.preventDefault(), open.mutate({ folder, recoveryKey }))}>
        <Stack>
          <Text size="sm">{reason}</Text>
          <TextInput
            label="Recovery key"
            description="Eight groups of eight letters and digits, shown when the study was created."
            required
            data-autofocus
            spellCheck={false}
            value={recoveryKey}
            onChange={(event) => setRecoveryKey(event.target.value)}
          />
          <Problem error={open.error} />
          <Button type="submit" loading={open.isPending}>
            Unlock
          </Button>
        </Stack>
      </form>
    </Modal>
  );
}
