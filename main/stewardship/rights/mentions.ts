import type { Store } from '../../store/store.ts';
import { MENTIONS, tableNames } from './schema.ts';

export const ERASED = '[erased]';

export type Identity = { code: string; name: string | null; phones: string[] };

const wordsOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
/** As in "Ada Alder", "alder_ada.csv" and "+1 (415) 555-0101". */
const GAP = '[^\\p{L}\\p{N}]{0,3}';
/** The end of a number is the same however its country and area are written. */
const TELLING_DIGITS = 9;

function redactor({ code, name, phones }: Identity): (text: string, key?: string) => string {
  const names = wordsOf(name ?? '');
  // An id such as "12" cannot be told from any other number in a sentence.
  const telling = [names, names.toReversed(), /\p{L}/u.test(code) ? wordsOf(code) : []].filter(
    (words) => words.join('').length > 1,
  );
  const patterns = [
    ...telling.map((words) => `(?<![\\p{L}\\p{N}])${words.join(GAP)}(?![\\p{L}\\p{N}])`),
    ...phones.map((phone) => `\\+?\\d{0,6}${phone.slice(1).slice(-TELLING_DIGITS).split('').join(GAP)}`),
  ];
  const anywhere = new RegExp(patterns.join('|') || '(?!)', 'giu');
  const searches = names.map((word) => word.toLowerCase());
  return (text, key) => {
    const lower = text.toLowerCase();
    const isThem = lower === code.toLowerCase() || (key === 'search' && searches.includes(lower));
    return isThem ? ERASED : text.replace(anywhere, ERASED);
  };
}

/** Replaces a person's id, name and number wherever they are mentioned outside their own rows. */
export function redactMentions(store: Store, identity: Identity): void {
  const redact = redactor(identity);
  const redactJson = (json: string) =>
    JSON.stringify(JSON.parse(json), (key, value: unknown) => (typeof value === 'string' ? redact(value, key) : value));

  for (const table of tableNames(store)) {
    for (const column of MENTIONS[table] ?? []) {
      const values = store.all<{ text: string; isJson: number }>(
        `SELECT DISTINCT "${column}" AS text, "${column}" GLOB '{*' AND json_valid("${column}") AS isJson FROM "${table}" WHERE text IS NOT NULL`,
      );
      for (const { text, isJson } of values) {
        const redacted = isJson ? redactJson(text) : redact(text);
        if (redacted !== text)
          store.run(`UPDATE OR REPLACE "${table}" SET "${column}" = ? WHERE "${column}" = ?`, redacted, text);
      }
    }
  }
}

/** An import's name and its list of problems can quote any part of a file, so they go for every import that held the person. */
export function redactImports(store: Store, id: number): void {
  store.run(
    `UPDATE imports
     SET name = iif(EXISTS (SELECT 1 FROM import_participants WHERE import_id = imports.id AND participant_id != :id), name, :erased),
         report = json_replace(report, '$.badRows', json('[]'), '$.unreadFiles', json('[]'), '$.failedFiles', json('[]'))
     WHERE id IN (SELECT import_id FROM import_participants WHERE participant_id = :id
                  UNION SELECT import_id FROM sample_packs WHERE participant_id = :id
                  UNION SELECT import_id FROM entries WHERE participant_id = :id)`,
    { id, erased: ERASED },
  );
}
