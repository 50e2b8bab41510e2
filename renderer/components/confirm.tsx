import { Button, Group, Modal, Stack, Text, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';

type Props = ButtonProps & {
  question: string;
  explanation: ReactNode;
  confirm: string;
  danger?: boolean;
  onConfirm: () => void;
};

/** A button for what cannot be taken back, which asks first. */
export function ConfirmButton({ question, explanation, confirm, danger, onConfirm, ...button }: Props) {
  const [asking, { open, close }] = useDisclosure();
  return (
    <>
      <Button {...button} onClick={open} />
      <Modal opened={asking} onClose={close} title={question} centered>
        <Stack>
          <Text size="sm">{explanation}</Text>
          <Group justify="flex-end">
            <Button variant="default" onClick={close} data-autofocus>
              Go back
            </Button>
            <Button color={danger ? 'red.9' : undefined} onClick={() => (close(), onConfirm())}>
              {confirm}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
