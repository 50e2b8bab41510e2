import { connectTo } from '../../main/store/database.ts';
import { databasePath } from '../../main/store/paths.ts';

/** The test's migration leaves the schema as it was, so without its name the study is not a newer one. */
export function forgetTestMigration({ dir, key }) {
  const db = connectTo(databasePath(dir), key);
  db.exec("DELETE FROM migrations WHERE name = '9999-test.sql'");
  db.close();
}
