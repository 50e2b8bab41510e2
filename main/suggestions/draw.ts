import { drawIndex, randomFromSeed, seedFrom } from '../common/random.ts';
import { FIRST_DAY, isoDate, type Instant } from '../common/time.ts';
import { defineJob } from '../jobs/job.ts';
import { dailyStage } from '../observations/daily.ts';
import { foodsOf, samplesOf } from '../observations/samples.ts';
import type { Store } from '../store/store.ts';
import { catchUp, isBehind, refreshPeople, type Stage } from '../study/changes.ts';
import { logDecision } from '../study/decisions.ts';
import { duePeople, setDue } from '../study/due.ts';
import { standingOf, type Person } from '../study/people.ts';
import { currentProtocol } from '../study/protocols.ts';
import { readStudy } from '../study/study.ts';
import { activityArms, foodArms, POOLS, type Arm, type Pool } from './arms.ts';
import { exp3Probabilities, type Play } from './exp3.ts';

const suggestionStage: Stage = { name: 'suggestions', after: dailyStage };
const TASK = 'suggestions';
const PEOPLE_PER_PASS = 2000;

/** From the most recent weeks in which the person logged anything of the kind, since exports arrive late. */
export function armsOf(store: Store, person: Person, now: Instant): Record<Pool, Arm[]> {
  const { id, local } = person;
  const recent = (figure: string) => {
    const sql = 'SELECT day FROM daily WHERE participant_id = ? AND day <= ? AND figure = ? ORDER BY day DESC LIMIT 1';
    const lastDay = store.value<number>(sql, id, local.dayOf(now), figure);
    return lastDay === undefined
      ? undefined
      : { from: local.instantOf(lastDay + 1 - currentProtocol(store).suggestions.historyDays), to: now };
  };
  const [workoutRange, foodRange] = [recent('workout_minutes'), recent('food_kcal')];
  const foods = foodRange ? foodsOf(store, id, foodRange) : [];
  return {
    activity: activityArms(workoutRange ? samplesOf(store, id, 'workout', workoutRange) : [], local),
    meal: foodArms(foods, 'meal', local),
    snack: foodArms(foods, 'snack', local),
  };
}

export function chancesOf(store: Store, person: Person, pool: Pool, arms: Arm[]): number[] {
  const plays = store.all<Play>(
    'SELECT arm, probability, reward, arm_count AS armCount, exploration FROM suggestions WHERE participant_id = ? AND pool = ? AND reward > 0',
    person.id,
    pool,
  );
  return exp3Probabilities(arms, plays, currentProtocol(store).suggestions.exploration);
}

/** Draws the day's suggestion from each pool, once. Returns the writes. Drawing sends nothing. */
export function drawForDay(store: Store, person: Person, now: Instant): () => void {
  if (standingOf(person, now) !== 'active') {
    return () => setDue(store, person.id, TASK, standingOf(person, now) === 'waiting' ? person.startsAt : null);
  }
  const day = person.local.dayOf(now);
  const { exploration } = currentProtocol(store).suggestions;
  const arms = armsOf(store, person, now);
  const draws = POOLS.filter((pool) => arms[pool].length > 0).map((pool) => {
    const chances = chancesOf(store, person, pool, arms[pool]);
    const seed = seedFrom(readStudy(store).seed, person.id, 'suggestion', pool, day);
    const chosen = drawIndex(randomFromSeed(seed), chances);
    const inputs = { pool, chosen, chances: chances.map((chance) => Number(chance.toPrecision(6))) };
    return { pool, seed, inputs, arm: arms[pool][chosen]!, probability: chances[chosen]! };
  });

  return () => {
    for (const { pool, seed, inputs, arm, probability } of draws) {
      // Food names are the person's own words, so the log names an arm by its place.
      const decision = {
        purpose: `suggestion:${pool}`,
        slot: isoDate(day),
        at: now,
        available: true,
        action: `arm ${inputs.chosen}`,
        probability,
        seed,
        inputs,
      };
      if (!logDecision(store, person, decision)) continue;
      store.run(
        'INSERT INTO suggestions (participant_id, day, pool, arm, arm_count, exploration, probability, text, evidence) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',

        person.id,
        day,
        pool,
        arm.key,
        arms[pool].length,
        exploration,
        probability,
        arm.text,
        JSON.stringify(arm.evidence),
      );
    }
    // Someone with nothing to draw from is looked at again when their data changes.
    setDue(store, person.id, TASK, draws.length > 0 ? person.local.instantOf(day + 1) : null);
  };
}

export const hasDrawsDue = (store: Store, now: Instant): boolean =>
  isBehind(store, suggestionStage) || duePeople(store, TASK, now, 1).length > 0;

export const drawJob = defineJob('suggestions.draw', (_: void, { store, now, progress }) => {
  const draw = (person: Person) => {
    progress('Drawing suggestions');
    return drawForDay(store, person, now);
  };
  const more = catchUp(store, suggestionStage, draw);
  const due = duePeople(store, TASK, now, PEOPLE_PER_PASS);
  refreshPeople(
    store,
    due.map((id) => ({ id, fromDay: FIRST_DAY })),
    draw,
  );
  return due.length === PEOPLE_PER_PASS ? 'more' : more;
});
