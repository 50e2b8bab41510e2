import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Resvg } from '@resvg/resvg-js';
import { root } from './shell.ts';

/** The desktop app shares the phone app's icon. electron-builder makes each system's format from this. */
export function writeIcon(): void {
  const drawing = readFileSync(join(root, 'resources', 'collector', 'icon.svg'));
  writeFileSync(
    join(root, 'dist', 'icon.png'),
    new Resvg(drawing, { fitTo: { mode: 'width', value: 1024 } }).render().asPng(),
  );
}
