import { join } from 'node:path';

/** This file lies two folders below the package's root, both as source and when bundled. */
export const packageRoot = join(import.meta.dirname, '..', '..');

export const resourcePath = (...parts: string[]): string => join(packageRoot, 'resources', ...parts);
