import { Stack } from '@mantine/core';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { WholeNumber } from '../protocol/fields.tsx';

export const order = 60;
export const title = 'Suggestions';

export function Part({ draft: { suggestions }, change }: ProtocolSectionProps) {
  return (
    <Stack maw={480}>
      <WholeNumber
        label="Exploration (%)"
        description="The share of each draw that is spread evenly over all of a person’s behaviours."
        value={Math.round(suggestions.exploration * 100)}
        onChange={(percent) => change({ suggestions: { ...suggestions, exploration: percent / 100 } })}
      />
      <WholeNumber
        label="Days of history used"
        value={suggestions.historyDays}
        onChange={(historyDays) => change({ suggestions: { ...suggestions, historyDays } })}
      />
    </Stack>
  );
}
