/** R's default, so that a limit found here has the digits that R prints. */
const TOLERANCE = Number.EPSILON ** 0.25;

/** Brent's method, for a function that changes sign between the two ends. */
export function findRoot(f: (x: number) => number, low: number, high: number): number {
  const at = (x: number) => ({ x, y: f(x) });
  let [previous, best] = [at(low), at(high)];
  let opposite = previous;
  if (previous.y === 0) return low;
  for (;;) {
    const lastStep = best.x - previous.x;
    if (Math.abs(opposite.y) < Math.abs(best.y)) [previous, best, opposite] = [best, opposite, best];
    const smallest = 2 * Number.EPSILON * Math.abs(best.x) + TOLERANCE / 2;
    const span = opposite.x - best.x;
    let step = span / 2;
    if (Math.abs(step) <= smallest || best.y === 0) return best.x;

    if (Math.abs(lastStep) >= smallest && Math.abs(previous.y) > Math.abs(best.y)) {
      const [s, q, r] = [best.y / previous.y, previous.y / opposite.y, best.y / opposite.y];
      const interpolated =
        previous.x === opposite.x
          ? (span * s) / (s - 1)
          : (-s * (span * q * (q - r) - (best.x - previous.x) * (r - 1))) / ((q - 1) * (r - 1) * (s - 1));
      const isInside = interpolated * Math.sign(span) < 0.75 * Math.abs(span) - smallest / 2;
      if (interpolated * span >= 0 && isInside && Math.abs(interpolated) < Math.abs(lastStep) / 2) step = interpolated;
    }
    if (Math.abs(step) < smallest) step = step > 0 ? smallest : -smallest;
    [previous, best] = [best, at(best.x + step)];
    if (Math.sign(best.y) === Math.sign(opposite.y)) opposite = previous;
  }
}
