import { IconChartDots } from '@tabler/icons-react';
import { lazy } from 'react';
import { ANALYSTS } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/results',
    Component: lazy(() => import('./results.tsx')),
    roles: ANALYSTS,
    nav: { label: 'Results', icon: IconChartDots, order: 90 },
  },
];
