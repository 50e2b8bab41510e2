import { lazy, Suspense } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Participant } from '../app/slots.ts';

const Life = lazy(() => import('./life.tsx'));

export const order = 25;
export const title = 'Routine';
export const roles = STAFF;

export function Part({ person }: { person: Participant }) {
  return (
    <Suspense>
      <Life key={person.id} participant={person.id} />
    </Suspense>
  );
}
