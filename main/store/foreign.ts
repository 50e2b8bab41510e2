import Database from 'better-sqlite3';

/** Opens another program's SQLite file from memory, read-only, so that no copy of it touches the disk. */
export function openForeignDatabase(content: Buffer) {
  // These two bytes mark a write-ahead log, which a database in memory cannot have.
  content.fill(1, 18, 20);
  const db = new Database(content, { readonly: true });
  db.pragma('trusted_schema = OFF');
  const columns =
    "SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?";
  return {
    /** Empty where there is no such table. A view does not count, since it could run for ever. */
    columnsOf: (table: string) => db.prepare(columns).pluck().all(table) as string[],
    rows: <Row>(sql: string) => db.prepare(sql).iterate() as IterableIterator<Row>,
    close: () => void db.close(),
  };
}

export type ForeignDatabase = ReturnType<typeof openForeignDatabase>;
