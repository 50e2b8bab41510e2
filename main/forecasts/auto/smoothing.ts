/** A Gaussian with a peak of one, from three deviations below its centre to three above. */
export function bell(deviation: number): Float64Array {
  const reach = Math.ceil(3 * deviation);
  return Float64Array.from({ length: 2 * reach + 1 }, (_, at) => Math.exp(-0.5 * ((at - reach) / deviation) ** 2));
}

/** Spreads each value over its neighbours. On a `circular` axis, such as the clock, the ends meet. */
export function smooth(values: Float64Array, kernel: Float64Array, circular: boolean): Float64Array {
  const size = values.length;
  const reach = kernel.length >> 1;
  const result = new Float64Array(size);
  for (let from = 0; from < size; from++) {
    const value = values[from]!;
    if (value === 0) continue;
    for (let tap = 0; tap < kernel.length; tap++) {
      const to = from + tap - reach;
      if (to >= 0 && to < size) result[to]! += value * kernel[tap]!;
      else if (circular) result[to < 0 ? to + size : to - size]! += value * kernel[tap]!;
    }
  }
  return result;
}
