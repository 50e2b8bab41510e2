import { lazy, Suspense } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Participant } from '../app/slots.ts';

export const order = 15;
export const title = 'Entries';
export const roles = STAFF;

const Entries = lazy(() => import('./entries.tsx'));

export const Part = ({ person }: { person: Participant }) => (
  <Suspense>
    <Entries participant={person.id} />
  </Suspense>
);
