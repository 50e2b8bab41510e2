import type { Icon } from '@tabler/icons-react';
import type { ComponentType } from 'react';
import type { Protocol } from '../../main/common/protocol/protocol.ts';
import type { api, Output } from './core.ts';

/** A folder's `screens.ts` exports these as `screens`. Those with `nav` appear in the sidebar. */
export type Screen = { path: string; Component: ComponentType; nav?: { label: string; icon: Icon; order: number } };

export type Participant = Output<typeof api.participants.get>;

export type ProtocolSectionProps = { draft: Protocol; change: (changes: Partial<Protocol>) => void };

/**
 * A feature adds to a shared page with a file in its own folder that exports `order` and `Part`:
 * `home-part.tsx`, `participant-part.tsx`, `protocol-part.tsx` or `settings-part.tsx`.
 * On the participant and protocol pages it also exports the `title` of its tab.
 */
export type PagePart<Props = object> = { order: number; title: string; Part: ComponentType<Props> };

export const inOrder = <Props>(modules: Record<string, PagePart<Props>>): PagePart<Props>[] =>
  Object.values(modules).toSorted((a, b) => a.order - b.order);
