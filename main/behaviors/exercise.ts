import type { TravelMode } from '../common/measures.ts';

export type Exercise = { name: string; met: number; mode?: TravelMode };

/** MET values are those of the 2011 Compendium of Physical Activities (Ainsworth and others). The first match counts. */
// oxfmt-ignore
const EXERCISES: [pattern: RegExp, name: string, met: number, mode?: TravelMode][] = [
  [/\b(hik|trek)/, 'hiking', 6, 'walking'], [/\b(walk|stroll)/, 'walking', 3.5, 'walking'],
  [/\b(run|jog|treadmill)/, 'running', 7, 'running'], [/\b(spin|(indoor|stationary) (cycl|bik))/, 'indoor cycling', 7],
  [/\b(cycl|bicycl|bik)/, 'cycling', 7.5, 'cycling'], [/\bswim/, 'swimming', 6], [/\byoga/, 'yoga', 2.5],
  [/\bpilates/, 'pilates', 3], [/\b(stretch|flexib)/, 'stretching', 2.3], [/\btai chi/, 'tai chi', 3],
  [/\b(danc|zumba)/, 'dancing', 5], [/\baerobic/, 'aerobics', 7.3], [/\b(hiit|interval|circuit|cross ?(fit|train))/, 'circuit training', 8],
  [/\b(strength|weight|lift|resistance)/, 'strength training', 3.5], [/\b(calisthenic|push ?up|sit ?up|core)/, 'floor exercises', 3.8],
  [/\bgym\b/, 'gym exercise', 5.5], [/\belliptical/, 'the elliptical trainer', 5], [/\brow/, 'rowing', 4.8], [/\bstair/, 'stair climbing', 4],
  [/\b(climb|boulder)/, 'climbing', 5.8], [/\b(soccer|football)/, 'football', 7], [/\bbasketball/, 'basketball', 6.5],
  [/\b(table tennis|ping pong)/, 'table tennis', 4], [/\btennis/, 'tennis', 7.3], [/\bbadminton/, 'badminton', 5.5],
  [/\bsquash/, 'squash', 7.3], [/\bvolleyball/, 'volleyball', 4], [/\bgolf/, 'golf', 4.8], [/\bhockey/, 'hockey', 8],
  [/\b(baseball|softball)/, 'baseball', 5], [/\bcricket/, 'cricket', 4.8], [/\b(martial|karate|judo|kickbox)/, 'martial arts', 5.3],
  [/\bbox/, 'boxing', 5.5], [/\b(skipping|jump rope)/, 'skipping', 11], [/\bski(ing)?\b/, 'skiing', 7], [/\bskat/, 'skating', 7],
  [/\b(kayak|canoe|paddl)/, 'paddling', 5], [/\bgarden/, 'gardening', 3.8],
];

/** Whatever someone calls an exercise, such as "Morning jog", it is grouped under one name. */
export function exerciseOf(text: string): Exercise | undefined {
  const words = text.toLowerCase().replace(/[_-]/g, ' ');
  const found = EXERCISES.find(([pattern]) => pattern.test(words));
  return found && { name: found[1], met: found[2], mode: found[3] };
}

/** One MET is one kilocalorie for each kilogram and hour. */
export const exerciseKcal = (met: number, kg: number, minutes: number): number => (met * kg * minutes) / 60;
