import { IconFileImport } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/imports',
    Component: lazy(() => import('./imports.tsx')),
    nav: { label: 'Imports', icon: IconFileImport, order: 40 },
  },
];
