import { execFileSync } from 'node:child_process';
import { connectTo } from '../../main/store/database.ts';

/** Which of the texts occur in any file under the folders. Another process reads, since closing a file drops SQLite's locks on it. */
export function foundInFiles(texts, ...folders) {
  const search = `
    const { readdirSync, readFileSync } = require('node:fs');
    const [texts, folders] = JSON.parse(process.argv[1]);
    const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
    const contents = files.map((entry) => (entry.name + readFileSync(entry.parentPath + '/' + entry.name, 'latin1')).toLowerCase());
    console.log(JSON.stringify(texts.filter((text) => contents.some((content) => content.includes(text.toLowerCase())))));`;
  return JSON.parse(
    execFileSync(process.execPath, ['-e', search, JSON.stringify([texts, folders])], { encoding: 'utf8' }),
  );
}

/** Which of the texts occur in a database's decrypted pages, free ones included. */
export function foundInPages(texts, path, key) {
  const db = connectTo(path, key);
  const pages = db.serialize().toString('latin1').toLowerCase();
  db.close();
  return texts.filter((text) => pages.includes(text.toLowerCase()));
}
