import { IconChartDots } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/forecasts',
    Component: lazy(() => import('./forecasts.tsx')),
    nav: { label: 'Forecasts', icon: IconChartDots, order: 50 },
  },
];
