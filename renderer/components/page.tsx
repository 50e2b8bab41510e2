import { Card, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';

type Props = { title: string; description?: ReactNode; actions?: ReactNode; children?: ReactNode };

function Heading({ title, description, actions, order }: Props & { order: 1 | 2 }) {
  return (
    <Group justify="space-between" align="flex-start">
      <div style={{ flex: '1 1 260px' }}>
        <Title order={order}>{title}</Title>
        {description && (
          <Text c="dimmed" size="sm" component="div">
            {description}
          </Text>
        )}
      </div>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}

export function Page({ children, ...heading }: Props) {
  useDocumentTitle(`${heading.title} · Kairos`);
  return (
    <Stack maw={1400} mx="auto">
      <Heading {...heading} order={1} />
      {children}
    </Stack>
  );
}

export function Section({ children, ...heading }: Props) {
  return (
    <Card withBorder component="section" aria-label={heading.title} bg="transparent">
      <Stack gap="sm">
        <Heading {...heading} order={2} />
        {children}
      </Stack>
    </Card>
  );
}

export function Figure({ label, value }: { label: string; value: ReactNode }) {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fw={600} component="div">
        {value}
      </Text>
    </div>
  );
}
