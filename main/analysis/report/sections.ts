import type { Block } from '../../common/document.ts';
import type { Person } from '../../study/people.ts';
import { currentVersion } from '../../study/protocols.ts';
import { readStudy } from '../../study/study.ts';
import { analyseOutcomes, analysePeople } from '../phases/analyse.ts';
import { CASES_CHARTED } from '../phases/blocks.ts';
import { everyone, MEASURES, totalsOf } from '../phases/from-study.ts';
import { randomisedRules } from '../trials/decision-points.ts';
import { analyseTrials } from '../trials/from-study.ts';
import { note } from '../wording.ts';
import { accuracyBlocks, adherenceBlocks, baselineBlocks, deliveryBlocks } from './conduct.ts';
import { flowBlocks } from './flow.ts';
import { dateOf, methodsBlocks } from './methods.ts';
import type { Paper, ReportContext, Section } from './section.ts';

/** The pseudonyms' order is random, so its first people with enough data are a random sample. */
function singleCaseBlocks({ acting, design, pseudonyms, progress }: ReportContext): Block[] {
  if (!design.reference) return [];
  for (const measure of new Set([...design.primary.map((outcome) => outcome.measure), ...MEASURES])) {
    const people = everyone(acting, progress, 'Choosing cases', pseudonyms.ids)
      .filter((person) => {
        const { reference, treatment } = totalsOf(acting, design, person)(measure);
        return Math.min(reference.days, treatment.days) >= design.minDays;
      })
      .take(CASES_CHARTED)
      .toArray();
    if (people.length === 0) continue;
    const who = people.length < CASES_CHARTED ? 'everyone' : `${CASES_CHARTED} people drawn at random from those`;
    const nameOf = ({ code }: Person) => pseudonyms.of(code)!;
    const { blocks } = analysePeople(acting, people, measure, { whole: false, nameOf });
    return blocks.toSpliced(1, 0, note(`This section shows ${who} with enough data in both phases.`));
  }
  return [];
}

const SECTIONS: Section[] = [
  { title: 'Participant flow', blocks: flowBlocks },
  { title: 'Baseline', blocks: baselineBlocks },
  { title: 'Adherence', blocks: adherenceBlocks },
  { title: 'Delivery', blocks: deliveryBlocks },
  { title: 'Model accuracy', blocks: accuracyBlocks },
  { title: 'Outcomes', blocks: ({ acting, progress }) => analyseOutcomes(acting, progress).blocks },
  {
    title: 'Micro-randomised decisions',
    blocks: ({ acting, progress }) =>
      randomisedRules(acting.store).length > 0 ? analyseTrials(acting, { moderators: [] }, progress).blocks : [],
  },
  { title: 'Single cases', blocks: singleCaseBlocks },
  { title: 'Methods', blocks: methodsBlocks },
];

export function reportOf(context: ReportContext): Paper {
  const { store, now } = context.acting;
  const { protocol, version } = currentVersion(store);
  const simulated = readStudy(store).simulated ? ' Every person and figure in it is simulated.' : '';
  return {
    title: protocol.name,
    subtitle: `Results up to ${dateOf(now)}, under protocol version ${version}.${simulated}`,
    sections: SECTIONS.map(({ title, blocks }) => ({ title, blocks: blocks(context) })).filter(
      ({ blocks }) => blocks.length > 0,
    ),
  };
}
