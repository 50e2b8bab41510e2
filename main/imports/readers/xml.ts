import { decode, Parser, type Attributes } from 'saxen';
import { UserError } from '../../common/errors.ts';
import { damagedFile, type SourceFile } from '../source-files.ts';

export type XmlHandlers = {
  /** Attribute values are raw bytes, one to a character. Pass free text through `textOf`. */
  open(name: string, attributes: () => Attributes): void;
  close(name: string): void;
  text?(text: string): void;
};

const MAX_PROLOGUE_LENGTH = 1024 * 1024;
const MAX_TAG_LENGTH = 8 * 1024 * 1024;
const MAX_DEPTH = 100;
const TAG_START = '<'.charCodeAt(0);

/** Only the little text that is kept is decoded as UTF-8, which is faster and lets go of the chunk around it. */
export const textOf = (raw: string): string => decode(Buffer.from(raw, 'latin1').toString());

/** Cut before a tag, because the parser misreads a `>` inside an attribute that a chunk leaves open. */
async function* wholeTags(file: SourceFile): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of (await file.open()) as AsyncIterable<Buffer>) {
    const [first, last] = [chunk.indexOf(TAG_START), chunk.lastIndexOf(TAG_START)];
    if (first !== -1) {
      yield rest + chunk.toString('latin1', 0, first);
      yield chunk.toString('latin1', first, last);
      rest = '';
    }
    rest += chunk.toString('latin1', Math.max(0, last));
    if (rest.length > MAX_TAG_LENGTH) throw new UserError(`${file.name} has an element over the limit of 8 MB.`);
  }
  yield rest;
}

/** Streams the document from its root element on. What comes before is skipped: Apple's DTD is often invalid. */
export async function readXml(
  file: SourceFile,
  root: string,
  handlers: XmlHandlers,
  progress: () => void,
): Promise<void> {
  let [depth, opened] = [0, false];
  const parser = new Parser()
    .on('openTag', (name, attributes) => {
      if (++depth > MAX_DEPTH)
        throw new UserError(`${file.name} is nested deeper than the limit of ${MAX_DEPTH} levels.`);
      handlers.open(name, attributes);
    })
    .on('closeTag', (name) => {
      depth--;
      handlers.close(name);
    })
    .on('error', (error) => {
      throw damagedFile(file.name, error.message);
    });
  if (handlers.text) parser.on('text', (text) => handlers.text!(text));

  let prologue = '';
  for await (const text of wholeTags(file)) {
    progress();
    if (opened) {
      parser.write(text);
      continue;
    }
    prologue += text;
    const start = prologue.indexOf(`<${root}`);
    if (prologue.lastIndexOf('<!ENTITY', start === -1 ? Infinity : start) !== -1)
      throw new UserError(`${file.name} defines XML entities, which no real export does.`);
    if (start === -1 && prologue.length > MAX_PROLOGUE_LENGTH) break;
    if ((opened = start !== -1)) parser.write(prologue.slice(start));
  }
  if (!opened || depth > 0) throw damagedFile(file.name, `it ends before </${root}>`);
  parser.end();
}

export type LeafHandlers = {
  open?(name: string, attributes: () => Attributes): void;
  close(name: string, text: string, parent: string | undefined): void;
};

/** For formats that keep values as the text of elements. Names lose their namespace prefix. */
export function withText({ open, close }: LeafHandlers): XmlHandlers {
  const names: string[] = [];
  let text = '';
  return {
    open(name, attributes) {
      names.push(name.slice(name.indexOf(':') + 1));
      text = '';
      open?.(names.at(-1)!, attributes);
    },
    text: (part) => void (text += part),
    close() {
      close(names.pop()!, text.trim(), names.at(-1));
      text = '';
    },
  };
}

/** XML times without a zone are UTC. */
export const xmlInstant = (text = ''): number => Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(text) ? text : `${text}Z`);
