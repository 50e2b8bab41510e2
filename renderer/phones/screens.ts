import { IconDeviceMobile } from '@tabler/icons-react';
import { lazy } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/phones',
    Component: lazy(() => import('./phones.tsx')),
    roles: STAFF,
    nav: { label: 'Phones', icon: IconDeviceMobile, order: 45 },
  },
];
