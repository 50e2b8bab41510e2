import { Stack } from '@mantine/core';
import type { Participant } from '../app/slots.ts';
import { Chances } from './chances.tsx';
import { SuggestionList } from './list.tsx';

export const order = 30;
export const title = 'Suggestions';

export function Part({ person }: { person: Participant }) {
  return (
    <Stack>
      <Chances participant={person.id} />
      <SuggestionList participant={person.id} />
    </Stack>
  );
}
