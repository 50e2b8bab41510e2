import { inverse, LuDecomposition, Matrix } from 'ml-matrix';

/** The inverse of a matrix of cross products, or undefined where one column follows from the others. */
export function invertCrossProducts(products: Matrix): Matrix | undefined {
  const lengths = products.diag().map(Math.sqrt);
  if (!lengths.every((length) => length > 0)) return undefined;
  // Scaled to a unit diagonal, so that the test does not depend on the columns' units.
  const scaled = products.clone().divRowVector(lengths).divColumnVector(lengths);
  const pivots = new LuDecomposition(scaled).upperTriangularMatrix.diag();
  if (!pivots.every((pivot) => Math.abs(pivot) > 1e-11)) return undefined;
  return inverse(scaled).divRowVector(lengths).divColumnVector(lengths);
}
