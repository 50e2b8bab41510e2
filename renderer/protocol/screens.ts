import { IconTimeline } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/protocol',
    Component: lazy(() => import('./protocol.tsx')),
    nav: { label: 'Protocol', icon: IconTimeline, order: 30 },
  },
];
