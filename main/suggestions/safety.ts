import { lowestBmiOf } from '../behaviors/body.ts';
import { readingOf } from '../behaviors/foods/table.ts';
import { saysWhat, wordsOf } from '../behaviors/foods/words.ts';
import { ALLERGENS } from '../common/foods.ts';
import { Limits, type Pool } from '../common/suggestions.ts';
import type { Day } from '../common/time.ts';
import type { Store } from '../store/store.ts';
import type { Person } from '../study/people.ts';
import { currentProtocol } from '../study/protocols.ts';
import type { Demands } from './wordings.ts';

/** A person's limits, with what follows from their body. `whyNotLess` is set where they must not be told to eat less. */
export type Safety = Limits & { whyNotLess: string | null; lowBmi: boolean };

const NO_LIMITS = Limits.parse({});
const ADULT_AGE = 18;

export function safetyOf(store: Store, person: Person, day: Day): Safety {
  const stored = store.value<string>('SELECT limits FROM safety_limits WHERE participant_id = ?', person.id);
  const limits = stored ? (JSON.parse(stored) as Limits) : NO_LIMITS;
  const [bmi, { age }] = [lowestBmiOf(store, person, day), person.attributes];
  const lowBmi = bmi !== null && bmi < currentProtocol(store).suggestions.minBmi;
  const reasons = [
    limits.noCalorieAdvice && 'They get no calorie advice',
    bmi === null && 'Their BMI is unknown',
    lowBmi && 'Their BMI is low',
    typeof age === 'number' && age < ADULT_AGE && 'They are under 18',
  ];
  return { ...limits, lowBmi, whyNotLess: reasons.find(Boolean) || null };
}

/** Other words for the allergens, as they might be typed. */
const ALSO_MEANS: Record<string, string> = {
  dairy: 'milk',
  lactose: 'milk',
  wheat: 'gluten',
  celiac: 'gluten',
  coeliac: 'gluten',
  soya: 'soy',
  nut: 'peanuts',
  groundnut: 'peanuts',
  seafood: 'fish shellfish',
  shrimp: 'shellfish',
  prawn: 'shellfish',
  crab: 'shellfish',
  crustacean: 'shellfish',
  almond: 'nuts',
  walnut: 'nuts',
  cashew: 'nuts',
  hazelnut: 'nuts',
  pecan: 'nuts',
  pistachio: 'nuts',
};
const ALLERGEN_WORDS = Map.groupBy(
  [...ALLERGENS.map((name) => [name, name]), ...Object.entries(ALSO_MEANS)],
  ([word]) => wordsOf(word!)[0]!,
);

/** Whether a text names something to avoid, or a food that may hold it. */
export function mayContain(text: string, avoid: string[]): boolean {
  const { allergens, foods } = readingOf(text);
  const said = new Set(wordsOf(`${text} ${foods.map(({ food }) => food.groupName).join(' ')}`));
  return avoid
    .flatMap((item) => wordsOf(item).filter(saysWhat))
    .some(
      (word) =>
        said.has(word) ||
        ALLERGEN_WORDS.get(word)?.some(([, meant]) => meant!.split(' ').some((name) => allergens.includes(name))),
    );
}

/** Why the limits rule a suggestion out. Arms pass this before any policy sees them, and again before they are sent. */
export function breachOf(
  safety: Safety,
  pool: Pool,
  { eatLess, vigorous, foods = [] }: Demands,
  personal: boolean,
): string | undefined {
  if (pool === 'activity') {
    return safety.mobility === 'none' || (safety.mobility === 'gentle' && vigorous)
      ? 'Their mobility is limited'
      : undefined;
  }
  if (safety.noFoodAdvice) return 'They get no food advice';
  if (eatLess && safety.whyNotLess) return safety.whyNotLess;
  // Personal food suggestions favour light foods, even where they do not say so.
  if (personal && (safety.lowBmi || safety.noCalorieAdvice)) return safety.whyNotLess!;
  if (safety.avoid.length === 0) return undefined;
  // Nothing can be said of a food that the table does not know.
  return foods.some((food) => readingOf(food).kcal === null || mayContain(food, safety.avoid))
    ? 'It may hold something that they avoid'
    : undefined;
}

const EATING_LESS =
  /\b(k?cal(orie)?s?|less|fewer|lighter|smaller|skip\w*|cut (down|back|out)|diet\w*|lose|losing|fasting|instead|swap\w*|reduc\w*|limit\w*|avoid\w*|halve|half|resist|slim\w*|weight|(don['’]?t|not|stop|no more) (eat|snack|hav)\w*|no (more|seconds|snack\w*|dessert))\b/i;
const LOSING_WEIGHT =
  /\b((lose|losing|shed|drop)( \w+){0,2} (weight|pounds|kilos|kg|fat)|weight.loss|slim\w*|burn (it |that )?(off|fat))\b/i;

/** A coach's own words can only be checked for the plain signs. */
export function breachByText(safety: Safety, pool: Pool, text: string): string | undefined {
  const aboutFood =
    pool !== 'activity' ||
    readingOf(text).foods.length > 0 ||
    /\b(eat\w*|k?cal(orie)?s?|food|meals?|snack\w*|portions?|breakfast|lunch|dinner|dessert)\b/i.test(text);
  if (aboutFood && safety.noFoodAdvice) return 'They get no food advice';
  if (safety.whyNotLess && (LOSING_WEIGHT.test(text) || (aboutFood && EATING_LESS.test(text))))
    return safety.whyNotLess;
  return mayContain(text, safety.avoid) ? 'It may hold something that they avoid' : undefined;
}
