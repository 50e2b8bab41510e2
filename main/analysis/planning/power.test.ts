import { expect, test } from 'vitest';
import { templateProtocol } from '../../../test/support/protocols.ts';
import { Assumptions } from '../../common/planning.ts';
import { planPower } from './power.ts';

const phase = (key, kind) => ({ key, name: key, kind, length: { type: 'fixed', days: 8 }, messages: [] });
const protocol = templateProtocol('observational', { phases: [phase('a', 'baseline'), phase('b', 'intervention')] });
const plan = (assumed, of = protocol) =>
  planPower(of, Assumptions.parse({ comparison: 'phases', ...assumed }), () => {});

test('the sample size agrees with the formula where there is one', () => {
  // Two means of 8 independent days differ with an SD of 0.5, and a paired d of 0.8 needs 15 people.
  const { sampleSize } = plan({ effect: 0.4, effectSd: 0, autocorrelation: 0, missing: 0, dropout: 0 });
  expect(sampleSize).toBeGreaterThanOrEqual(14);
  expect(sampleSize).toBeLessThanOrEqual(16);
});

test('a protocol that cannot support the test says why', () => {
  expect(() => plan({ comparison: 'arms' })).toThrow(/two arms/);
  expect(() => plan({}, templateProtocol('observational'))).toThrow(/no two phases/);
  expect(() => plan({ comparison: 'late', studies: 100 })).toThrow(/No simulated study could be tested/);
});
