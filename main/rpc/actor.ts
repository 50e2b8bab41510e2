import type { Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';

export type Role = 'owner' | 'researcher' | 'coach' | 'analyst';

/** A coach's `name` is the one that stands in their participants' coach field. */
export type Actor = { id: string; name: string; role: Role };

export const OWNERS: Role[] = ['owner'];
export const RESEARCHERS: Role[] = [...OWNERS, 'researcher'];
/** The roles that may know who participants are. */
export const STAFF: Role[] = [...RESEARCHERS, 'coach'];
export const ANALYSTS: Role[] = [...RESEARCHERS, 'analyst'];
export const EVERYONE: Role[] = [...STAFF, 'analyst'];

/** Kairos itself, when it acts on the protocol's behalf. */
export const ENGINE_ACTOR: Actor = { id: 'kairos', name: 'Kairos', role: 'owner' };

/** Who is acting, on which study, and when. Procedures, jobs and the engine all pass one down. */
export type Acting = { store: Store; actor: Actor; now: Instant };
