import { lazy, Suspense } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Participant } from '../app/slots.ts';

const PersonSuggestions = lazy(() => import('./person.tsx'));

export const order = 30;
export const title = 'Suggestions';
export const roles = STAFF;

export function Part({ person }: { person: Participant }) {
  return (
    <Suspense>
      <PersonSuggestions key={person.id} participant={person.id} />
    </Suspense>
  );
}
