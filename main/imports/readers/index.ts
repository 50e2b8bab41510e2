import type { Reader } from '../reader.ts';
import { appleHealth } from './apple-health.ts';
import { cronometer } from './cronometer.ts';
import { evidentEventLog } from './event-log.ts';
import { googleTimeline } from './google-timeline.ts';
import { locationLog } from './location-log.ts';
import { myFitnessPal } from './myfitnesspal.ts';

/** The first reader that recognises a file reads it. */
export const READERS: Reader[] = [appleHealth, googleTimeline, cronometer, myFitnessPal, locationLog, evidentEventLog];
