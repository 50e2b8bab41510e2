import { IconSend } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/messages',
    Component: lazy(() => import('./messages.tsx')),
    nav: { label: 'Messages', icon: IconSend, order: 70 },
  },
];
