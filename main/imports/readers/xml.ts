import { Parser, type Attributes } from 'saxen';
import { UserError } from '../../common/errors.ts';
import type { SourceFile } from '../source-files.ts';

export type XmlHandlers = {
  /** Attribute values are raw. Pass free text through saxen's `decode`. */
  open(name: string, attributes: () => Attributes): void;
  close(name: string): void;
  text?(text: string): void;
};

const MAX_PROLOGUE_LENGTH = 1024 * 1024;

/** Streams the document from its root element on. What comes before is skipped: Apple's DTD is often invalid. */
export async function readXml(
  file: SourceFile,
  root: string,
  handlers: XmlHandlers,
  progress: () => void,
): Promise<void> {
  const broken = (cause: string) => new UserError(`${file.name} is damaged or cut short (${cause}). Ask for it again.`);
  let closed = false;
  const parser = new Parser()
    .on('openTag', (name, attributes) => handlers.open(name, attributes))
    .on('closeTag', (name) => {
      closed ||= name === root;
      handlers.close(name);
    })
    .on('error', (error) => {
      throw broken(error.message);
    });
  if (handlers.text) parser.on('text', (text) => handlers.text!(text));

  let prologue: string | undefined = '';
  for await (const chunk of (await file.open()).setEncoding('utf8') as AsyncIterable<string>) {
    progress();
    if (prologue === undefined) {
      parser.write(chunk);
      continue;
    }
    prologue += chunk;
    const start = prologue.indexOf(`<${root}`);
    if (start === -1 && prologue.length < MAX_PROLOGUE_LENGTH) continue;
    if (start === -1) break;
    if (prologue.lastIndexOf('<!ENTITY', start) !== -1)
      throw new UserError(`${file.name} defines XML entities, which no real export does.`);
    parser.write(prologue.slice(start));
    prologue = undefined;
  }
  parser.end();
  if (!closed) throw broken(`it ends before </${root}>`);
}
