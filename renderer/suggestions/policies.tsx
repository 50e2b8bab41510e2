import { Button, Group, SimpleGrid, Stack } from '@mantine/core';
import { useState } from 'react';
import { Legend, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import { api } from '../app/core.ts';
import { Chart, CHART_MARGIN, SERIES, xLabel, yLabel } from '../components/chart.tsx';
import { formatPercent } from '../components/format.ts';
import { useJob } from '../components/job.tsx';
import { Section } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';
import { WholeNumber } from '../protocol/fields.tsx';

const DASHES = [undefined, undefined, '6 3', '2 3'];

export function Policies() {
  const [options, setOptions] = useState({ people: 60, weeks: 14, seed: 1 });
  const compare = useJob((input: typeof options) => api.policies.compare(input));
  const field = (key: keyof typeof options, label: string) => (
    <WholeNumber
      w={140}
      label={label}
      value={options[key]}
      onChange={(value) => setOptions({ ...options, [key]: value })}
    />
  );
  return (
    <Stack>
      <Group align="flex-end">
        {field('people', 'People')}
        {field('weeks', 'Weeks')}
        {field('seed', 'Seed')}
        <Button loading={compare.isPending} onClick={() => compare.mutate(options)}>
          Compare policies
        </Button>
      </Group>
      {compare.status}
      {compare.isIdle && (
        <Empty title="Try the policies on simulated people">
          Regret is the energy that a person misses, beside a chooser who knows them perfectly. Lower is better. No data
          from this study is used.
        </Empty>
      )}
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {compare.data?.map(({ key, name, description, policies, ratio }) => (
          <Section
            key={key}
            title={name}
            description={`${description} Thompson has ${formatPercent(ratio)} of EXP3’s regret.`}
          >
            <Chart label={`Regret by week: ${name}`}>
              <LineChart
                margin={CHART_MARGIN}
                data={policies[0]!.byWeek.map((_, week) => ({
                  week: week + 1,
                  ...Object.fromEntries(policies.map((policy) => [policy.name, Math.round(policy.byWeek[week]!)])),
                }))}
              >
                <XAxis dataKey="week" label={xLabel('Week')} />
                <YAxis label={yLabel('Regret (kcal)')} />
                <Tooltip />
                <Legend
                  verticalAlign="top"
                  wrapperStyle={{ paddingBottom: 12 }}
                  iconType="plainline"
                  labelStyle={{ color: 'var(--mantine-color-text)' }}
                />
                {policies.map((policy, index) => (
                  <Line
                    key={policy.key}
                    dataKey={policy.name}
                    stroke={SERIES[index]}
                    strokeWidth={2}
                    strokeDasharray={DASHES[index]}
                    dot={false}
                    isAnimationActive={false}
                  />
                ))}
              </LineChart>
            </Chart>
          </Section>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
