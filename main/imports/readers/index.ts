import type { Reader } from '../reader.ts';
import { appleHealth } from './apple-health.ts';
import { eventLog } from './event-log.ts';

/** The first reader that recognises a file reads it. */
export const READERS: Reader[] = [appleHealth, eventLog];
