#!/usr/bin/env node
import module from 'node:module';
import { nodeIsRecentEnough, rerunOnRecentNode } from '../scripts/node-runtime.js';

if (nodeIsRecentEnough()) {
  module.enableCompileCache();
  await import(new URL('../dist/core/cli.js', import.meta.url).href);
} else {
  rerunOnRecentNode();
}
