import { IconListCheck } from '@tabler/icons-react';
import { lazy } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/today',
    roles: STAFF,
    actions: ['Balance caseloads', 'Reassign people to a coach', 'Cover an absence'],
    Component: lazy(() => import('./today.tsx')),
    nav: { label: 'Today', icon: IconListCheck, order: 5 },
  },
];
