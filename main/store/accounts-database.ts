import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

/**
 * The team's accounts and sessions, with nothing about participants. They are apart from the study,
 * so that signing in never waits for an import and a restored backup revives no removed account.
 */
export function openAccountsDatabase(dir: string): Database.Database {
  const path = join(dir, 'accounts.db');
  appendFileSync(path, '', { mode: 0o600 });
  const db = new Database(path);
  db.pragma('journal_mode = WAL');
  return db;
}
