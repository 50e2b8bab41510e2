import { lazy, Suspense } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Participant } from '../app/slots.ts';

const PersonEthics = lazy(() => import('./person.tsx'));

export const order = 5;
export const title = 'Consent and events';
export const roles = STAFF;

export function Part({ person }: { person: Participant }) {
  return (
    <Suspense>
      <PersonEthics key={person.id} id={person.id} />
    </Suspense>
  );
}
