import { IconInbox, IconSend } from '@tabler/icons-react';
import { lazy } from 'react';
import { STAFF } from '../../main/common/roles.ts';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [
  {
    path: '/messages',
    roles: STAFF,
    Component: lazy(() => import('./messages.tsx')),
    nav: { label: 'Messages', icon: IconSend, order: 70 },
  },
  {
    path: '/inbox',
    roles: STAFF,
    Component: lazy(() => import('./inbox.tsx')),
    nav: { label: 'Inbox', icon: IconInbox, order: 75 },
  },
];
