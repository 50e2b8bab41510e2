import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';

export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

export async function ask(question: string, { hidden = false } = {}): Promise<string> {
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  if (hidden) process.stderr.write(question);
  try {
    return await terminal.question(question);
  } finally {
    terminal.close();
    if (hidden) process.stderr.write('\n');
  }
}

export const agrees = async (question: string): Promise<boolean> =>
  canAsk() && /^y/i.test(await ask(`${question} [y/N] `));

/** Typed or piped in, since an argument would stay in the shell's history. */
export const readRecoveryKey = (): Promise<string> => (canAsk() ? ask('Recovery key: ') : text(process.stdin));
