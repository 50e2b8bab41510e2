import type { Role } from '../common/roles.ts';
import type { Instant } from '../common/time.ts';
import type { Store } from '../store/store.ts';

export { ANALYSTS, EVERYONE, OWNERS, RESEARCHERS, STAFF, type Role } from '../common/roles.ts';

/** A coach's `name` is the one that stands in their participants' coach field. */
export type Actor = { id: string; name: string; role: Role };

/** Kairos itself, when it acts on the protocol's behalf. */
export const ENGINE_ACTOR: Actor = { id: 'kairos', name: 'Kairos', role: 'owner' };

/** Who is acting, on which study, and when. Procedures, jobs and the engine all pass one down. */
export type Acting = { store: Store; actor: Actor; now: Instant };
