import { IconUsers } from '@tabler/icons-react';
import { lazy } from 'react';
import { RESEARCHERS, STAFF } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/participants',
    roles: STAFF,
    Component: lazy(() => import('./participants.tsx')),
    actions: [
      { label: 'Add a person', roles: RESEARCHERS },
      { label: 'Import a roster', roles: RESEARCHERS },
      { label: 'Pause or withdraw people' },
    ],
    nav: { label: 'Participants', icon: IconUsers, order: 20 },
  },
];
