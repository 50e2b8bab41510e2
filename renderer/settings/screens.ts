import { IconSettings } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/settings',
    Component: lazy(() => import('./settings.tsx')),
    nav: { label: 'Settings', icon: IconSettings, order: 120 },
  },
];
