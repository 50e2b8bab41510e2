import { Checkbox, MultiSelect, Stack, TagsInput, Textarea, TextInput } from '@mantine/core';
import type { CollectorSettings } from '../../main/common/protocol/collector.ts';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { WholeNumber } from '../protocol/fields.tsx';

export const order = 45;
export const title = 'Phone app';

export function Part({ draft: { collector, phases }, change }: ProtocolSectionProps) {
  const set = (part: Partial<CollectorSettings>) => change({ collector: { ...collector, ...part } });
  return (
    <Stack maw={640}>
      <Textarea
        label="Study information"
        description="People agree to this on their phone. After a change, they are asked again."
        autosize
        minRows={5}
        value={collector.information}
        onChange={({ target }) => set({ information: target.value })}
      />
      <TextInput
        label="How to reach the study team"
        value={collector.contact}
        onChange={({ target }) => set({ contact: target.value })}
      />
      <WholeNumber
        label="Days that a pairing code lasts"
        value={collector.codeDays}
        onChange={(codeDays) => set({ codeDays })}
      />
      <TagsInput
        label="Calendar reminders"
        description="Times such as 19:00, for people who get no texts or notifications."
        value={collector.reminders}
        onChange={(reminders) => set({ reminders })}
      />
      <Checkbox
        label="Show people their progress only where their phase and arm allow intervention messages"
        checked={collector.progressPhases === null}
        onChange={({ target }) => set({ progressPhases: target.checked ? null : [] })}
      />
      {collector.progressPhases && (
        <MultiSelect
          label="Show it, in every arm, during"
          data={phases.map(({ key, name }) => ({ value: key, label: name }))}
          value={collector.progressPhases}
          onChange={(progressPhases) => set({ progressPhases })}
        />
      )}
    </Stack>
  );
}
