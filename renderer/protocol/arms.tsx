import { Button, Fieldset, Group, MultiSelect, Stack, Text, TextInput } from '@mantine/core';
import { MESSAGE_KINDS } from '../../main/common/protocol/phases.ts';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { KindChecks, useListEditor, WholeNumber } from './fields.tsx';

export function Arms({ draft, change }: ProtocolSectionProps) {
  const { arms, allocation, attributes } = draft;
  const list = useListEditor('arms', arms, (next) => change({ arms: next }));
  const round = arms.reduce((sum, { weight }) => sum + weight, 0);
  return (
    <Stack>
      <Text size="sm" c="dimmed">
        With no arms, everyone is treated alike. With arms, each person is allocated at random when enrolled, and gets a
        message only if both their arm and their phase allow it.
      </Text>
      {arms.map((arm, index) => (
        <Fieldset key={index} legend={`Arm ${index + 1}`} bg="transparent" pt={4}>
          <Group align="flex-end">
            <TextInput
              label="Name"
              value={arm.name}
              onChange={({ target }) => list.update(index, { name: target.value })}
            />
            <WholeNumber
              label="Share"
              w={80}
              value={arm.weight}
              onChange={(weight) => list.update(index, { weight })}
            />
            <KindChecks
              label="Messages allowed"
              value={arm.messages}
              onChange={(messages) => list.update(index, { messages })}
            />
            {list.buttons(index)}
          </Group>
        </Fieldset>
      ))}
      <Button
        variant="default"
        w="fit-content"
        onClick={() => list.add({ name: `Arm ${arms.length + 1}`, weight: 1, messages: [...MESSAGE_KINDS] })}
      >
        Add an arm
      </Button>
      {arms.length > 0 && (
        <Group align="flex-start">
          <WholeNumber
            label="Rounds in a block"
            description={`The arms are even after every ${round * allocation.roundsPerBlock} people.`}
            w={280}
            value={allocation.roundsPerBlock}
            onChange={(roundsPerBlock) => change({ allocation: { ...allocation, roundsPerBlock } })}
          />
          <MultiSelect
            label="Stratify by"
            description="The arms are kept even within each group."
            w={320}
            data={attributes
              .filter(({ type }) => type === 'choice')
              .map(({ key, name }) => ({ value: key, label: name }))}
            value={allocation.stratifyBy}
            onChange={(stratifyBy) => change({ allocation: { ...allocation, stratifyBy } })}
          />
        </Group>
      )}
    </Stack>
  );
}
