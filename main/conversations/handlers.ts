import type { TextHandler } from './incoming.ts';
import { handleText } from './tracking/handler.ts';

/** Each text is offered to these in turn. One that none of them deals with is left for a coach. */
export const HANDLERS: TextHandler[] = [handleText];
