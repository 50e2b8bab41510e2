import { BODY_QUESTIONS, prolificId, qualtricsFile } from '../support/screening.ts';
import { testStudy } from '../support/study.ts';
import { compareSizes, timed } from './measure.ts';

export default () =>
  compareSizes([400, 40_000], async (size) => {
    await using study = await testStudy({ template: 'snack-tracker' });
    const { api, finish } = study;
    const file = qualtricsFile(
      BODY_QUESTIONS,
      Array.from({ length: size }, (_, index) => ({
        PROLIFIC_PID: prolificId(index),
        Q1: 18 + (index % 50),
        Q3: `5'${index % 12}"`,
        Q4: 120 + (index % 90),
      })),
    );
    return {
      'Screen a Qualtrics file': await timed(() => study.roster(file, { enrol: false })),
      'Invite half': await timed(() => finish(api.funnel.invite({ count: size / 2 }))),
      'Count the funnel': await timed(() => api.funnel.counts(), 5),
      'List a page': await timed((run) => api.funnel.list({ offset: 25 * run, limit: 25 }), 5),
      'Work out what is owed': await timed(() => finish(api.payments.owed())),
    };
  });
