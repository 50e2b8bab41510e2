export type Tradeoff = { effort: number; preference: number };

const dominates = (a: Tradeoff, b: Tradeoff) =>
  a.effort <= b.effort && a.preference >= b.preference && (a.effort < b.effort || a.preference > b.preference);

/** 0 for the frontier, which nothing beats on both low effort and preference; 1 for the frontier of the rest; and so on. */
export function paretoFronts(options: readonly Tradeoff[]): number[] {
  const fronts = options.map(() => 0);
  const order = [...options.keys()].sort(
    (a, b) => options[a]!.effort - options[b]!.effort || options[b]!.preference - options[a]!.preference,
  );
  for (const index of order) {
    for (const other of order)
      if (dominates(options[other]!, options[index]!)) fronts[index] = Math.max(fronts[index]!, fronts[other]! + 1);
  }
  return fronts;
}
