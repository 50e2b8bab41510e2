import { Button, Group, Modal, Stack, TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';

type Props = {
  title: string;
  submit: string;
  pending: boolean;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
};

export function FormDialog({ title, submit, pending, onSubmit, onClose, children }: Props) {
  return (
    <Modal opened onClose={onClose} title={title} size="lg">
      <form onSubmit={(event) => (event.preventDefault(), onSubmit())}>
        <Stack>
          {children}
          <Group justify="flex-end">
            <Button variant="default" onClick={onClose}>
              Go back
            </Button>
            <Button type="submit" loading={pending}>
              {submit}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

type DateProps = Omit<TextInputProps, 'value' | 'onChange'> & {
  value?: string | null;
  onChange: (date: string | undefined) => void;
};

export function DateField({ value, onChange, ...props }: DateProps) {
  return (
    <TextInput
      type="date"
      {...props}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}
