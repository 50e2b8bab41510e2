import type { Mapping } from '../../common/mapping.ts';
import type { Store } from '../../store/store.ts';
import type { SavedMapping } from './reader.ts';

export const savedMappings = (store: Store): SavedMapping[] =>
  store
    .all<Record<keyof SavedMapping, string>>('SELECT signature, name, mapping FROM table_mappings ORDER BY name')
    .map((row) => ({ ...row, mapping: JSON.parse(row.mapping) as Mapping }));

export function saveMapping(store: Store, { signature, name, mapping }: SavedMapping): void {
  store.run('INSERT OR REPLACE INTO table_mappings VALUES (?, ?, ?)', signature, name, JSON.stringify(mapping));
}

export const deleteMapping = (store: Store, name: string): boolean =>
  store.run('DELETE FROM table_mappings WHERE name = ?', name).changes > 0;
