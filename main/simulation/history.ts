import type { JobEnvironment } from '../jobs/job.ts';
import { deliverPractice } from '../nudges/delivery.ts';
import { enqueue } from '../nudges/outbox.ts';
import type { Acting } from '../rpc/actor.ts';
import { personById } from '../study/people.ts';
import { phaseAt } from '../study/phases.ts';
import { drawForDay } from '../suggestions/draw.ts';
import { listSuggestions, recordReward } from '../suggestions/queries.ts';
import type { Member } from './cohort.ts';
import { followsSuggestion } from './days.ts';

const MORNING = 9 * 60 + 30;
const CHECK_IN = 'Another week of the study is done. Thank you for keeping up your log.';

/** Lives through each person's past mornings: weekly check-ins, and in the intervention a suggestion and their response. */
export function replayMornings(acting: Acting, members: Member[], seed: number, { progress }: JobEnvironment): void {
  const { store } = acting;
  store.bulk(members.entries(), ([index, { id, truth, startDay }]) => {
    progress('Replaying suggestions and responses', index / members.length);
    const person = personById(store, id)!;
    for (let day = startDay; day < person.local.dayOf(acting.now); day++) {
      const now = person.local.instantOf(day, MORNING);
      const { phase, studyDay } = phaseAt(store, person, now);
      if (!phase || !studyDay) continue;
      if (studyDay % 7 === 0)
        enqueue(store, person, { cause: `check-in:${day}`, kind: 'logistics', body: CHECK_IN }, now);
      if (phase.messages.includes('intervention')) {
        drawForDay(store, person, now)();
        for (const suggestion of listSuggestions(acting, { participantId: id, day })) {
          const offered = suggestion.pool === 'activity';
          if (offered)
            enqueue(
              store,
              person,
              { cause: `suggestion:${suggestion.id}`, kind: 'intervention', body: suggestion.text },
              now,
            );
          recordReward(
            { ...acting, now },
            suggestion.id,
            Number(followsSuggestion(seed, truth, studyDay, suggestion.arm)),
          );
        }
      }
      deliverPractice(store, now);
    }
  });
}
