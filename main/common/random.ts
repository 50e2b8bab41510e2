import { randomLcg } from 'd3-random';

/** Uniform on [0, 1). */
export type Random = () => number;

/** A 32-bit seed that depends on every part: FNV-1a, then mixed so that neighbouring slots are unrelated. */
export function seedFrom(...parts: (string | number)[]): number {
  const text = parts.join('\u001f');
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** Replays the draws behind a logged seed. */
export const randomFromSeed = (seed: number): Random => randomLcg(seed / 2 ** 32);

/** Name the study's seed, the participant, the purpose and the slot, so that no draw depends on another. */
export const seededRandom = (...parts: (string | number)[]): Random => randomFromSeed(seedFrom(...parts));

/** Both ends included. */
export const drawInteger = (random: Random, low: number, high: number): number =>
  low + Math.floor(random() * (high - low + 1));

export const pick = <T>(random: Random, items: readonly T[]): T => items[drawInteger(random, 0, items.length - 1)]!;

export function drawIndex(random: Random, probabilities: readonly number[]): number {
  let remaining = random();
  const index = probabilities.findIndex((probability) => (remaining -= probability) < 0);
  return index === -1 ? probabilities.findLastIndex((probability) => probability > 0) : index;
}

export function shuffled<T>(random: Random, items: readonly T[]): T[] {
  const result = [...items];
  for (let index = result.length - 1; index > 0; index--) {
    const other = drawInteger(random, 0, index);
    [result[index], result[other]] = [result[other]!, result[index]!];
  }
  return result;
}
