import { IconUsers } from '@tabler/icons-react';
import { lazy } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/participants',
    roles: STAFF,
    Component: lazy(() => import('./participants.tsx')),
    nav: { label: 'Participants', icon: IconUsers, order: 20 },
  },
];
