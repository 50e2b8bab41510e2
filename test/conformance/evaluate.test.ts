import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kairosJson } from '../support/cli.ts';
import { sharedPath } from '../support/scratch.ts';

const { results } = JSON.parse(readFileSync(sharedPath('data/events/expected.json'), 'utf8'));
const DESIGNS = { cv5_4bins: ['paper', '4'], cv5_12bins: ['paper', '12'], forward_12bins: ['forward', '12'] };

test.for(Object.keys(results).flatMap((task) => Object.keys(DESIGNS).map((design) => [task, design])))(
  '%s, %s matches the reference',
  async ([task, design]) => {
    const [file, label] = task.split(':');
    const [scheme, bins] = DESIGNS[design];
    const options = [
      '--scheme',
      scheme,
      '--bins',
      bins,
      '--models',
      'mean,median,linear,forest',
      ...(label === 'all' ? [] : ['--label', label]),
    ];
    const { participants, intervals, mae } = await kairosJson([
      'evaluate',
      sharedPath('data/events', file),
      ...options,
    ]);

    const expected = results[task];
    expect({ participants, intervals }).toEqual({ participants: expected.participants, intervals: expected.intervals });
    for (const model of ['mean', 'median', 'linear'])
      expect(Math.abs(mae[model] / expected.mae[design][model] - 1), model).toBeLessThan(0.001);
    expect(mae.forest / expected.mae[design].rf).toBeLessThan(1.05);
  },
);
