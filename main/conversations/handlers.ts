import type { TextHandler } from './incoming.ts';

/** Each text is offered to these in turn. One that none of them deals with is left for a coach. */
export const HANDLERS: TextHandler[] = [];
