import { realpath } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { UserError } from '../common/errors.ts';
import { keyFrom, quoted } from '../common/words.ts';
import { defineJob } from '../jobs/job.ts';
import type { Actor } from '../rpc/actor.ts';
import type { GrantedFile } from '../rpc/files.ts';
import { scopeOf } from '../study/people.ts';
import { diskFile, entriesIn } from './source-files.ts';

type Verdict = { participant?: string; note?: string };

/** `file` is a position in the list that was asked about, and `within` a path inside it. */
export type Match = Verdict & { file: number; within?: string; name: string };

const SEARCH_DEPTH = 3;
const DATE = /(19|20)\d\d([-_.]?)[01]\d\2[0-3]\d/g;
const stemOf = (name: string) => name.replace(/\.[a-z]{3,4}$/i, '');

/** Finds whose id or full name stands in a file name, as whole words. */
export function nameMatcher(people: { code: string; name: string | null }[]): (fileName: string) => Verdict {
  const known = new Map<string, Set<string>>();
  const learn = (words: string, code: string) => {
    const key = words.replaceAll('_', '');
    known.set(key, (known.get(key) ?? new Set<string>()).add(code));
  };
  const exact = new Map(people.map(({ code }) => [code.toLowerCase(), code]));
  for (const { code, name } of people) {
    learn(keyFrom(code), code);
    if (name?.includes(' ')) learn(keyFrom(name), code);
  }

  return (fileName) => {
    const whole = exact.get(fileName.toLowerCase()) ?? exact.get(stemOf(fileName).toLowerCase());
    if (whole) return { participant: whole };
    const words = keyFrom(stemOf(fileName).replace(DATE, ' ')).split('_');
    const found = new Set<string>();
    for (let first = 0, reached = 0; first < words.length; first++) {
      for (let next = words.length; next > Math.max(first, reached); next--) {
        const key = words.slice(first, next).join('');
        // Elsewhere in a name, a bare number or letter is a counter, as in "export (2)".
        const isWeak =
          /^(\d+|.)$/.test(key) &&
          (next > first + 1 || (first > 0 && !/^(p|id|participant|subject)$/.test(words[first - 1]!)));
        if (isWeak || !known.has(key)) continue;
        for (const code of known.get(key)!) found.add(code);
        reached = next;
      }
    }
    const [participant, other] = found;
    return other ? { note: `It could be ${quoted(participant!)} or ${quoted(other)}.` } : { participant };
  };
}

/** Short, with a digit, and none of the names that apps give their exports. */
const looksLikeId = (name: string) =>
  /^(?=.*\d)[a-z\d][a-z\d_-]{0,23}$/i.test(name) &&
  !/^(19|20)\d\d($|[-_]?[01]\d)|export|takeout|health|data|wave|week|day|batch/i.test(name);

/** Proposes an owner for each part of a cohort's folder. It reads names only, and writes nothing. */
export const matchJob = defineJob(
  'imports.match',
  async ({ files, enroll, actor }: { files: GrantedFile[]; enroll: boolean; actor: Actor }, { store, progress }) => {
    const scope = scopeOf(actor);
    const match = nameMatcher(
      store.all(
        `SELECT p.code, i.name FROM participants p JOIN identities i ON i.participant_id = p.id WHERE ${scope.sql}`,
        scope.parameters,
      ),
    );

    async function matchesIn(
      entry: GrantedFile & { isFolder: boolean },
      file: number,
      steps: string[],
    ): Promise<Match[]> {
      progress('Matching names to people');
      const ownName = entry.name.split('/').at(-1)!;
      const own: Match = { file, within: steps.join('/') || undefined, name: entry.name, ...match(ownName) };
      if (own.note || (own.participant && steps.length > 0)) return [own];
      const isPersonal = entry.isFolder || /\.zip$/i.test(ownName);
      const stem = entry.isFolder ? ownName : stemOf(ownName);
      if (enroll && isPersonal && steps.length === 1 && looksLikeId(stem))
        return [{ ...own, participant: stem, note: 'New to the study' }];
      if (!entry.isFolder || steps.length >= SEARCH_DEPTH) return [own];
      const inside: Match[] = [];
      for (const child of await entriesIn(entry))
        inside.push(...(await matchesIn(child, file, [...steps, child.name.split('/').at(-1)!])));
      // A folder such as "cohort 2" may match someone by chance, so several people inside it outweigh its own name.
      const owners = new Set(inside.flatMap(({ participant }) => participant ?? []));
      return owners.size > (own.participant ? 1 : 0) ? inside : [own];
    }

    const matches: Match[][] = [];
    for (const [index, granted] of files.entries()) {
      const isFolder = await diskFile(granted).then(
        ({ isFolder }) => isFolder,
        () => false,
      );
      matches.push(await matchesIn({ ...granted, isFolder }, index, []));
    }
    return matches.flat();
  },
);

/** A part of a folder that the user chose. A path that leads out of the folder is refused. */
export async function partOf(folder: GrantedFile, within: string | undefined): Promise<GrantedFile> {
  if (within === undefined) return folder;
  const [root, path] = await Promise.all(
    [folder.path, join(folder.path, within)].map((candidate) => realpath(candidate).catch(() => '')),
  );
  if (!root || !path!.startsWith(root + sep)) throw new UserError(`${folder.name} does not hold ${quoted(within)}.`);
  return { path: path!, name: `${folder.name}/${within}` };
}
