import { IconBulb } from '@tabler/icons-react';
import { lazy } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/suggestions',
    Component: lazy(() => import('./suggestions.tsx')),
    roles: STAFF,
    actions: [
      { label: 'Review suggestions' },
      { label: 'Approve wordings', tab: 'Wordings' },
      { label: 'Label food photos', tab: 'Food-photos' },
      { label: 'Compare policies', tab: 'Policies' },
    ],
    nav: { label: 'Suggestions', icon: IconBulb, order: 60 },
  },
];
