import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

export type RelayDatabase = Database.Database;

/** A relay's sealed mail. Phones and the console can fill it again, so it needs no backup and no migration. */
export function openRelayDatabase(dir: string): RelayDatabase {
  const path = join(dir, 'mail.db');
  appendFileSync(path, '', { mode: 0o600 });
  const db = new Database(path);
  db.exec(
    'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON',
  );
  return db;
}
