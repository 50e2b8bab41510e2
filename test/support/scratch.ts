import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const projectRoot = join(import.meta.dirname, '..', '..');
export const sharedPath = (...parts) => join(projectRoot, '..', 'shared', ...parts);

/** A temporary folder that `using` removes. */
export function scratchFolder() {
  const dir = mkdtempSync(join(tmpdir(), 'kairos-test-'));
  return {
    dir,
    path: (...parts) => join(dir, ...parts),
    write(name, content) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), content);
      return join(dir, name);
    },
    [Symbol.dispose]: () => rmSync(dir, { recursive: true, force: true }),
  };
}
