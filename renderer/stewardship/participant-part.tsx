import { lazy } from 'react';
import { RESEARCHERS } from '../../main/common/roles.ts';

export const order = 1010;
export const title = 'Privacy';
export const roles = RESEARCHERS;
export const Part = lazy(() => import('./rights.tsx'));
