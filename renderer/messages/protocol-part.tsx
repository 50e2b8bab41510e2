import { Group, Stack, Text, TextInput } from '@mantine/core';
import type { MessagingSettings } from '../../main/common/protocol/messaging.ts';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { KindChecks, WholeNumber } from '../protocol/fields.tsx';

export const order = 20;
export const title = 'Quiet hours and limits';

export function Part({ draft: { messaging }, change }: ProtocolSectionProps) {
  const set = (part: Partial<MessagingSettings>) => change({ messaging: { ...messaging, ...part } });
  const quiet = (label: string, end: 'start' | 'end') => (
    <TextInput
      type="time"
      label={label}
      value={messaging.quietHours[end]}
      onChange={({ target }) => set({ quietHours: { ...messaging.quietHours, [end]: target.value } })}
    />
  );
  return (
    <Stack maw={520}>
      <Text size="sm" c="dimmed">
        These follow each person’s own clock. A message waits out quiet hours; one over a limit is held back.
      </Text>
      <Group grow>
        {quiet('Quiet from', 'start')}
        {quiet('Quiet until', 'end')}
      </Group>
      <Group grow>
        <WholeNumber
          label="Most messages in a day"
          value={messaging.maxPerDay}
          onChange={(maxPerDay) => set({ maxPerDay })}
        />
        <WholeNumber
          label="Most in seven days"
          value={messaging.maxPerWeek}
          onChange={(maxPerWeek) => set({ maxPerWeek })}
        />
      </Group>
      <KindChecks
        label="Allowed before a person’s start date"
        value={messaging.beforeStart}
        forbidden="intervention"
        onChange={(kinds) => set({ beforeStart: kinds.filter((kind) => kind !== 'intervention') })}
      />
    </Stack>
  );
}
