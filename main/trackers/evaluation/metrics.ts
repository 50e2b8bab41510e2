import type { Value, Values } from '../../common/trackers/tracker.ts';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}']+/gu) ?? [];

/** Text ignores case and outer punctuation, and lists are sets. */
const comparable = (value: Value) =>
  [value]
    .flat()
    .map((one) => (typeof one === 'number' ? one : one.toLowerCase().replace(/^[\p{P}\s]+|[\p{P}\s]+$/gu, '')))
    .map(String)
    .sort()
    .join('\n');

function gramCounts(words: string[], size: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let at = 0; at + size <= words.length; at++) {
    const gram = words.slice(at, at + size).join(' ');
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

/** Sentence BLEU-4, with one added to the counts of longer grams (Lin and Och, 2004) so that short texts can score. */
export function bleu4(given: string, expected: string): number {
  const [words, reference] = [wordsOf(given), wordsOf(expected)];
  if (words.length === 0) return 0;
  const precisions = [1, 2, 3, 4].map((size) => {
    const allowed = gramCounts(reference, size);
    const hits = Array.from(gramCounts(words, size)).reduce(
      (sum, [gram, count]) => sum + Math.min(count, allowed.get(gram) ?? 0),
      0,
    );
    const smoothing = Number(size > 1);
    return (hits + smoothing) / (Math.max(0, words.length - size + 1) + smoothing);
  });
  return Math.min(1, Math.exp(1 - reference.length / words.length)) * precisions.reduce((a, b) => a * b) ** 0.25;
}

/** The F1 of the longest common subsequence of words. */
export function rougeL(given: string, expected: string): number {
  const [words, reference] = [wordsOf(given), wordsOf(expected)];
  let row = Array.from({ length: reference.length + 1 }, () => 0);
  for (const word of words) {
    const next = [0];
    for (const [at, other] of reference.entries())
      next.push(word === other ? row[at]! + 1 : Math.max(row[at + 1]!, next[at]!));
    row = next;
  }
  return (2 * row.at(-1)!) / (words.length + reference.length || 1);
}

export type Outcome = { given: Values; expected: Values; longTexts: string[] };

/** As in the paper, long texts count towards BLEU-4 and ROUGE-L only. Percentages, or null with nothing to score. */
export function scoreOutcomes(outcomes: Outcome[]) {
  const total = { whole: 0, right: 0, filled: 0, stated: 0, texts: 0, bleu: 0, rouge: 0 };
  for (const { given, expected, longTexts } of outcomes) {
    let isWhole = true;
    for (const key of new Set([...Object.keys(given), ...Object.keys(expected)])) {
      const [ours, theirs] = [given[key], expected[key]].map((value) => (value === undefined ? '' : comparable(value)));
      if (!ours && !theirs) continue;
      if (longTexts.includes(key)) {
        total.texts++;
        total.bleu += bleu4(ours!, theirs!);
        total.rouge += rougeL(ours!, theirs!);
        continue;
      }
      total.filled += Number(ours !== '');
      total.stated += Number(theirs !== '');
      if (ours === theirs) total.right++;
      else isWhole = false;
    }
    total.whole += Number(isWhole);
  }
  const percent = (part: number, whole: number) => (whole === 0 ? null : Math.round((1000 * part) / whole) / 10);
  return {
    phrases: outcomes.length,
    jointGoalAccuracy: percent(total.whole, outcomes.length),
    precision: percent(total.right, total.filled),
    recall: percent(total.right, total.stated),
    f1: percent(2 * total.right, total.filled + total.stated),
    bleu4: percent(total.bleu, total.texts),
    rougeL: percent(total.rouge, total.texts),
  };
}
