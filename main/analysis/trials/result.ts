import type { Block } from '../../common/document.ts';
import { countOf, countOfPeople, formatCount } from '../../common/words.ts';
import { isKnown } from '../stats/inference.ts';
import type { CentredLeastSquares } from '../stats/wcls.ts';
import { figure, interval, note, pValue, table, text, tValue } from '../wording.ts';

export type TrialDescription = {
  name: string;
  outcome: string;
  standing: 'primary' | 'exploratory';
  numerator: number;
  unavailable: number;
  /** Available decision points whose outcome or a covariate is unknown. */
  missing: number;
};

/** With one probability throughout, every weight is 1. */
export const numeratorFor = (lowest: number, highest: number): number => (lowest === highest ? lowest : 0.5);

export function trialResult(description: TrialDescription, squares: CentredLeastSquares) {
  return { ...description, ...squares.counts, ...squares.fit() };
}
export type TrialResult = ReturnType<typeof trialResult>;

function termName(term: string, moderated: boolean): string {
  if (term !== 'effect') return `Change in the effect per unit of ${term.slice('effect:'.length)}`;
  return moderated ? 'Effect where every moderator is 0' : 'Effect of treatment';
}

export function trialBlocks(result: TrialResult): Block[] {
  const { name, outcome, standing, people, points, treated, unavailable, missing } = result;
  const counts = `${countOfPeople(people)} and ${countOf(points, 'decision point')}, of which ${formatCount(treated)} were treated. Left out: ${formatCount(unavailable)} unavailable and ${formatCount(missing)} with missing values.`;
  if (!isKnown(result)) return [text(`${name}: ${result.reason} ${counts}`)];
  const { effects, controls, corrected } = result;
  const rows = effects.map((effect) => [
    termName(effect.term, effects.length > 1),
    interval(effect),
    figure(effect.se),
    tValue(effect),
    pValue(effect.p),
  ]);
  const adjusted = controls.slice(1).map(({ term }) => term);
  return [
    table(`${name}: ${outcome}, ${standing}`, ['Term', 'Estimate (95% CI)', 'SE', 't (df)', 'p'], rows),
    note(
      `${counts} Weighted and centred least squares${adjusted.length > 0 ? `, adjusted for ${adjusted.join(', ')}` : ''}, with errors clustered by person${corrected ? ' and the Mancl-DeRouen correction for small samples' : ''}.`,
    ),
  ];
}
