import { IconFileImport } from '@tabler/icons-react';
import { lazy } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/imports',
    Component: lazy(() => import('./imports.tsx')),
    roles: STAFF,
    nav: { label: 'Imports', icon: IconFileImport, order: 40 },
  },
];
