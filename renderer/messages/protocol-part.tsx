import { Group, NumberInput, Stack, TagsInput, Text, Textarea, TextInput } from '@mantine/core';
import type { MessagingSettings } from '../../main/common/protocol/messaging.ts';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { KindChecks, WholeNumber } from '../protocol/fields.tsx';

export const order = 20;
export const title = 'Messaging and safety';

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
  const { safety } = messaging;
  const setSafety = (part: Partial<typeof safety>) => set({ safety: { ...safety, ...part } });
  return (
    <Stack maw={640}>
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
      <Group grow align="flex-end">
        <WholeNumber
          label="Rules collide within (minutes)"
          value={messaging.collisionMinutes}
          onChange={(collisionMinutes) => set({ collisionMinutes })}
        />
        <WholeNumber
          label="Hand to Twilio ahead (hours)"
          min={0}
          value={messaging.aheadHours}
          onChange={(aheadHours) => set({ aheadHours })}
        />
        <WholeNumber
          label="Most replies in a day"
          value={messaging.maxRepliesPerDay}
          onChange={(maxRepliesPerDay) => set({ maxRepliesPerDay })}
        />
      </Group>
      <Group grow>
        <NumberInput
          label="Sender’s rate (segments a second)"
          value={messaging.segmentsPerSecond}
          onChange={(rate) => set({ segmentsPerSecond: Number(rate) })}
        />
        <NumberInput
          label="Cost of a segment (US$)"
          step={0.001}
          value={messaging.costPerSegment}
          onChange={(cost) => set({ costPerSegment: Number(cost) })}
        />
      </Group>
      <TextInput
        label="Staffed hours"
        description="For the welcome message, since a closed laptop reads nothing."
        value={messaging.staffedHours}
        onChange={({ target }) => set({ staffedHours: target.value })}
      />
      <TextInput
        label="Crisis line"
        value={messaging.crisisLine}
        onChange={({ target }) => set({ crisisLine: target.value })}
      />
      <Textarea
        label="Safety reply"
        description="Goes at any hour."
        autosize
        value={safety.reply}
        onChange={({ target }) => setSafety({ reply: target.value })}
      />
      <Group grow align="flex-end">
        <TagsInput
          label="Numbers on call"
          description="Texted by turns until one replies ACK."
          value={safety.onCall}
          onChange={(numbers) => setSafety({ onCall: numbers.map((number) => number.replace(/[^+\d]/g, '')) })}
        />
        <WholeNumber
          label="Text them every (minutes)"
          value={safety.repeatMinutes}
          onChange={(repeatMinutes) => setSafety({ repeatMinutes })}
        />
      </Group>
      <TagsInput
        label="Wording that suggests harm or distress"
        description="Whole words or phrases. A star stands for any ending."
        value={safety.words}
        onChange={(words) => setSafety({ words })}
      />
    </Stack>
  );
}
