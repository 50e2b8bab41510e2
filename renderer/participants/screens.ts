import { IconUsers } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/participants',
    Component: lazy(() => import('./participants.tsx')),
    nav: { label: 'Participants', icon: IconUsers, order: 20 },
  },
];
