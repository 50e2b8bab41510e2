import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { UserError } from '../common/errors.ts';
import { migrate, shippedMigrations } from './migrate.ts';
import { Store, type StoreLocation } from './store.ts';

const FILE_NAME = 'study.db';
const UNFINISHED_NAME = 'study.db.new';
/** "Kair", in SQLite's header. */
const APPLICATION_ID = 0x4b616972;

export const isStudyFolder = (dir: string): boolean => existsSync(join(dir, FILE_NAME));

function connect(db: Database.Database, location: StoreLocation, migrations = shippedMigrations()): Store {
  try {
    if (db.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
      throw new UserError(`${db.name} is not a Kairos study.`);
    }
    migrate(db, location.dir, migrations);
    db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
             PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000`);
    return new Store(db, location);
  } catch (error) {
    db.close();
    if (error instanceof Database.SqliteError && /NOTADB|CORRUPT/.test(error.code)) {
      throw new UserError(`${db.name} is damaged or is not a Kairos study.`);
    }
    throw error;
  }
}

export function openStore(location: StoreLocation, migrations = shippedMigrations()): Store {
  if (!isStudyFolder(location.dir)) {
    throw new UserError(
      `There is no study in ${location.dir}. Choose a study's folder, or create a study.`,
      'NOT_FOUND',
    );
  }
  return connect(new Database(join(location.dir, FILE_NAME), { fileMustExist: true }), location, migrations);
}

/** The file gets its real name only once `fill` has finished, so a half-made study never opens. */
export function createStore(location: StoreLocation, fill: (store: Store) => void): void {
  const { dir } = location;
  if (isStudyFolder(dir)) throw new UserError(`${dir} already holds a study.`, 'CONFLICT');
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  if (readdirSync(dir).length === 0) chmodSync(dir, 0o700);
  const path = join(dir, UNFINISHED_NAME);
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
  writeFileSync(path, '', { mode: 0o600 });
  const db = new Database(path);
  db.exec(`PRAGMA application_id = ${APPLICATION_ID}; CREATE TABLE migrations (name TEXT PRIMARY KEY) STRICT`);
  const store = connect(db, location);
  try {
    store.write(() => fill(store));
  } finally {
    store.close();
  }
  renameSync(path, join(dir, FILE_NAME));
}

/** Only for a study that the caller has just created. */
export function removeStore({ dir }: StoreLocation): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(dir, FILE_NAME + suffix), { force: true });
}
