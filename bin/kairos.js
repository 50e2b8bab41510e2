#!/usr/bin/env node
import module from 'node:module';
import { join } from 'node:path';
import { cacheFolder, nodeIsRecentEnough, rerunOnRecentNode } from '../scripts/node-runtime.js';

if (nodeIsRecentEnough()) {
  // Through the environment, so that workers use it too.
  process.env.NODE_COMPILE_CACHE ??= module.enableCompileCache(join(cacheFolder, 'compiled')).directory ?? '';
  await import(new URL('../dist/core/cli.js', import.meta.url).href);
} else {
  rerunOnRecentNode();
}
