import { lazy, Suspense } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Participant } from '../app/slots.ts';

const OnePhone = lazy(() => import('./one-phone.tsx'));

export const order = 45;
export const title = 'Phone app';
export const roles = STAFF;

export const Part = ({ person }: { person: Participant }) => (
  <Suspense>
    <OnePhone key={person.id} participant={person.id} />
  </Suspense>
);
