import { messageOf, UserError } from '../../common/errors.ts';
import { damagedFile, type SourceFile } from '../source-files.ts';

const MAX_DEPTH = 100;
const MAX_ITEM_BYTES = 32 * 1024 * 1024;
const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [34, 92, 91, 93, 123, 125];

export const looksLikeJson = (start: string): boolean => /^\s*[[{]/.test(start);

/** Finds where the objects of the outer arrays begin and end, so that JSON.parse can take many at a time. */
class ItemScanner {
  depth = 0;
  #itemDepth = Infinity;
  #inString = false;
  #position = 0;
  #itemStart = -1;
  #bytes: Buffer = Buffer.alloc(0);

  /** The runs of whole items that this chunk completes, as the text between an array's brackets. */
  scan(chunk: Buffer): string[] {
    const bytes = this.#bytes.length > 0 ? Buffer.concat([this.#bytes, chunk]) : chunk;
    const runs: string[] = [];
    let [at, depth, inString, itemStart] = [this.#position, this.depth, this.#inString, this.#itemStart];
    let [runStart, runEnd] = [itemStart, -1];
    for (const length = bytes.length; at < length; at++) {
      const byte = bytes[at]!;
      if (inString) {
        if (byte === QUOTE) inString = false;
        else if (byte === BACKSLASH) at++;
      } else if (byte === QUOTE) inString = true;
      else if (byte < OPEN_ARRAY) continue;
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (depth === this.#itemDepth) {
          itemStart = at;
          if (runStart === -1) runStart = at;
        } else if (byte === OPEN_ARRAY && depth < 2 && this.#itemDepth === Infinity) this.#itemDepth = depth + 1;
        if (++depth > MAX_DEPTH) throw new UserError(`is nested deeper than the limit of ${MAX_DEPTH} levels`);
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        if (--depth === this.#itemDepth) {
          runEnd = at + 1;
          itemStart = -1;
        } else if (depth === this.#itemDepth - 1) {
          if (runEnd !== -1) runs.push(bytes.toString('utf8', runStart, runEnd));
          runStart = runEnd = -1;
          this.#itemDepth = Infinity;
        }
      }
    }
    if (runEnd !== -1) runs.push(bytes.toString('utf8', runStart, runEnd));
    const keptFrom = itemStart === -1 ? bytes.length : itemStart;
    this.#bytes = bytes.subarray(keptFrom);
    if (this.#bytes.length > MAX_ITEM_BYTES) throw new UserError('has a record over the limit of 32 MB');
    [this.#position, this.depth, this.#inString, this.#itemStart] = [
      at - keptFrom,
      depth,
      inString,
      itemStart === -1 ? -1 : 0,
    ];
    return runs;
  }
}

/** Streams the objects in a root array, or in every array that the root object holds. */
export async function readJsonItems<Item>(
  file: SourceFile,
  onItem: (item: Item) => void,
  progress: () => void,
): Promise<void> {
  const scanner = new ItemScanner();
  for await (const chunk of (await file.open()) as AsyncIterable<Buffer>) {
    progress();
    let items: (Item | null)[];
    try {
      items = scanner.scan(chunk).flatMap((run) => JSON.parse(`[${run}]`) as Item[]);
    } catch (error) {
      throw error instanceof UserError
        ? new UserError(`${file.name} ${messageOf(error)}.`)
        : damagedFile(file.name, 'it is not valid JSON');
    }
    for (const item of items) if (item) onItem(item);
  }
  if (scanner.depth !== 0) throw damagedFile(file.name, 'it ends in the middle of a record');
}
