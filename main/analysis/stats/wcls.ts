import { Matrix } from 'ml-matrix';
import { isNegligible, tTest } from './inference.ts';
import { invertCrossProducts } from './linear.ts';

/** A decision point at which the person was available and the outcome is known. */
export type TrialPoint = {
  treated: boolean;
  probability: number;
  outcome: number;
  controls: number[];
  moderators: number[];
};

export type TrialModel = { controls: string[]; moderators: string[]; numerator: number };

const SMALL_SAMPLE = 50;

/** Weighted and centred least squares (Boruvka et al. 2018). It keeps each person's cross products, not their rows. */
export class CentredLeastSquares {
  readonly #model: TrialModel;
  readonly #names: string[];
  readonly #people: Float64Array[] = [];
  #points = 0;
  #treated = 0;

  constructor(model: TrialModel) {
    this.#model = model;
    const { controls, moderators } = model;
    this.#names = ['intercept', ...controls, ...moderators, 'effect', ...moderators.map((name) => `effect:${name}`)];
  }

  addPerson(points: TrialPoint[]): void {
    if (points.length === 0) return;
    const [size, { numerator }] = [this.#names.length, this.#model];
    const products = new Float64Array(size * (size + 1));
    for (const { treated, probability, outcome, controls, moderators } of points) {
      const weight = treated ? numerator / probability : (1 - numerator) / (1 - probability);
      const centred = Number(treated) - numerator;
      const row = [1, ...controls, ...moderators, centred, ...moderators.map((value) => value * centred), outcome];
      for (let i = 0; i < size; i++)
        for (let j = 0; j <= size; j++) products[i * (size + 1) + j]! += weight * row[i]! * row[j]!;
      this.#treated += Number(treated);
    }
    this.#points += points.length;
    this.#people.push(products);
  }

  fit() {
    const [size, people] = [this.#names.length, this.#people.length];
    if (people <= size)
      return { reason: `Too few people: this model needs ${size + 1} with usable decision points, and has ${people}.` };
    if (this.#treated === 0 || this.#treated === this.#points)
      return { reason: 'No variance: every decision went the same way.' };
    const split = (products: Float64Array) => {
      const matrix = Matrix.from1DArray(size, size + 1, products);
      return { xx: matrix.subMatrix(0, size - 1, 0, size - 1), xy: matrix.getColumnVector(size) };
    };
    const totals = new Float64Array(size * (size + 1));
    for (const products of this.#people) products.forEach((value, index) => (totals[index]! += value));
    const all = split(totals);
    const bread = invertCrossProducts(all.xx);
    if (!bread) return { reason: 'A covariate or moderator does not vary, or follows from the others.' };
    const coefficients = bread.mmul(all.xy);

    const corrected = people <= SMALL_SAMPLE;
    const [plain, adjusted] = [Matrix.zeros(size, 1), Matrix.zeros(size, 1)];
    for (const products of this.#people) {
      const { xx, xy } = split(products);
      const score = xy.sub(xx.mmul(coefficients));
      // Mancl and DeRouen's correction equals leaving the person out of the bread, which needs no matrix of their rows.
      const ownBread = corrected ? invertCrossProducts(Matrix.sub(all.xx, xx)) : bread;
      if (!ownBread) return { reason: 'A covariate or moderator varies in only one person.' };
      plain.add(bread.mmul(score).pow(2));
      adjusted.add(ownBread.mmul(score).pow(2));
    }
    if (isNegligible(Math.sqrt(adjusted.get(0, 0)), coefficients.norm('frobenius')))
      return { reason: 'No variance: the model leaves nothing of the outcome unexplained.' };

    const terms = this.#names.map((term, index) => ({
      term,
      ...tTest(coefficients.get(index, 0), Math.sqrt(adjusted.get(index, 0)), people - size),
      seUncorrected: Math.sqrt(plain.get(index, 0)),
    }));
    const firstEffect = size - 1 - this.#model.moderators.length;
    return { corrected, effects: terms.slice(firstEffect), controls: terms.slice(0, firstEffect) };
  }

  get counts() {
    return { people: this.#people.length, points: this.#points, treated: this.#treated };
  }
}
