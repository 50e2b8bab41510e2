import { lazy, Suspense } from 'react';
import type { Participant } from '../app/slots.ts';

const Personal = lazy(() => import('./personal.tsx'));

export const order = 20;
export const title = 'Forecasts';

export const Part = ({ person }: { person: Participant }) => (
  <Suspense>
    <Personal person={person} />
  </Suspense>
);
