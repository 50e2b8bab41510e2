import { IconDownload } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/export',
    Component: lazy(() => import('./exports.tsx')),
    nav: { label: 'Export', icon: IconDownload, order: 100 },
  },
];
