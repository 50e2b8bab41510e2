import { IconHistory } from '@tabler/icons-react';
import { lazy } from 'react';
import { RESEARCHERS } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/audit',
    roles: RESEARCHERS,
    Component: lazy(() => import('./audit.tsx')),
    actions: [{ label: 'Check or export the audit log' }],
    nav: { label: 'Audit log', icon: IconHistory, order: 110 },
  },
];
