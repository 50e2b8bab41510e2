import { IconHistory } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/audit',
    Component: lazy(() => import('./audit.tsx')),
    nav: { label: 'Audit log', icon: IconHistory, order: 110 },
  },
];
