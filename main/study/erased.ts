import { createHmac } from 'node:crypto';
import { UserError } from '../common/errors.ts';
import type { Store } from '../store/store.ts';

type Identifier = 'code' | 'phone';

/** The same in the study and in all its backups, and of no use without one of them. */
export function keyedHash(store: Store, kind: Identifier, value: string): string {
  const key = store.value<Uint8Array>('SELECT erasure_key FROM study')!;
  return createHmac('sha256', key).update(`${kind}:${value.trim().toLowerCase()}`).digest('base64url');
}

/** Ask before storing anything for an id or a number that matches no participant. */
export function wasErased(store: Store, kind: Identifier, value: string): boolean {
  if (!store.value('SELECT 1 FROM erased LIMIT 1')) return false;
  return Boolean(store.value('SELECT 1 FROM erased WHERE hash = ?', keyedHash(store, kind, value)));
}

/** For work that writes a file. Call the result once its reading has ended, and before the file gets its name. */
export function watchErasures(store: Store): () => void {
  const count = () => store.value('SELECT count(*) FROM erased');
  const before = count();
  return () => {
    if (count() !== before)
      throw new UserError('Someone was erased while this ran, so nothing was written. Run it again.', 'CONFLICT');
  };
}
