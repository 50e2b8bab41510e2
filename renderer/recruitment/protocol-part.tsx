import { lazy, Suspense } from 'react';
import type { ProtocolSectionProps } from '../app/slots.ts';

const Settings = lazy(() => import('./settings.tsx'));

export const order = 35;
export const title = 'Recruitment';

export function Part(props: ProtocolSectionProps) {
  return (
    <Suspense>
      <Settings {...props} />
    </Suspense>
  );
}
