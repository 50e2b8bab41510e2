import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { mean } from 'simple-statistics';

/** Directions with less variance than this share of the largest are rounding error. */
const RANK_TOLERANCE = 1e-10;

/** Least squares with an intercept. One-hot columns are collinear, so it takes the solution of least norm. */
export function fitLinear(rows: number[][], targets: number[]): (row: number[]) => number {
  const features = new Matrix(rows);
  const centres = features.mean('column');
  const centred = features.subRowVector(centres);
  const meanTarget = mean(targets);
  const transposed = centred.transpose();
  const moments = transposed.mmul(Matrix.columnVector(targets.map((target) => target - meanTarget)));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(transposed.mmul(centred), {
    assumeSymmetric: true,
  });

  const cutoff = Math.max(...realEigenvalues) * RANK_TOLERANCE;
  const inverses = realEigenvalues.map((value) => (value > cutoff ? 1 / value : 0));
  const weights = eigenvectorMatrix
    .mmul(eigenvectorMatrix.transpose().mmul(moments).mulColumnVector(inverses))
    .to1DArray();
  return (row) => row.reduce((sum, value, column) => sum + (value - centres[column]!) * weights[column]!, meanTarget);
}
