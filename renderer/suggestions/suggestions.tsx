import { useState } from 'react';
import { Page } from '../components/page.tsx';
import { PersonPicker } from '../components/pickers.tsx';
import { Chances } from './chances.tsx';
import { SuggestionList } from './list.tsx';

export default function Suggestions() {
  const [participant, setParticipant] = useState<string | null>(null);
  return (
    <Page
      title="Suggestions"
      description="Drawn each day from what each person already does. Those they follow become likelier. Drawing one sends nothing."
      actions={
        <PersonPicker
          label={undefined}
          aria-label="Participant"
          placeholder="Everyone"
          value={participant}
          onChange={setParticipant}
        />
      }
    >
      {participant && <Chances participant={participant} />}
      <SuggestionList key={participant} participant={participant ?? undefined} />
    </Page>
  );
}
