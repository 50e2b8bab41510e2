import { nodeIsRecentEnough, rerunOnRecentNode } from './node-runtime.js';

if (nodeIsRecentEnough()) await import('./tasks.ts');
else rerunOnRecentNode();
