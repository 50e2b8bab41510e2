import { lazy } from 'react';
import type { Screen } from '../app/slots.ts';

export const screens: Screen[] = [{ path: '/participants/:id', Component: lazy(() => import('./participant.tsx')) }];
