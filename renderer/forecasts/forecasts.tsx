import { Anchor, Button, Group, Select, SimpleGrid } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Bar, BarChart, LabelList, XAxis, YAxis } from 'recharts';
import { MODEL_LABELS, type ModelName } from '../../main/common/protocol/forecasts.ts';
import { countOfPeople, formatMinutes } from '../../main/common/words.ts';
import { api, keepingRows, rpc, type Output } from '../app/core.ts';
import { Chart, SERIES } from '../components/chart.tsx';
import { DataTable, pageOf, Pager, PersonLink } from '../components/data-table.tsx';
import { useJob } from '../components/job.tsx';
import { Page, Section } from '../components/page.tsx';
import { PersonPicker } from '../components/pickers.tsx';
import { Empty, Loaded, showDone } from '../components/states.tsx';
import { Residuals } from './residuals.tsx';

const WORST_SHOWN = 5;

function WorstServed({ total, onChoose }: { total: number; onChoose: (id: string, model: ModelName) => void }) {
  const [page, setPage] = useState(1);
  const { data: rows = [] } = useQuery(
    rpc.forecasts.people.queryOptions({ input: pageOf(page, WORST_SHOWN), ...keepingRows }),
  );
  return (
    <Section
      title="People served worst"
      description="The error of their best model, beside that of simply guessing their median gap."
    >
      <DataTable
        label="People served worst"
        rows={rows}
        columns={[
          { title: 'Participant', cell: ({ participant }) => <PersonLink id={participant} /> },
          {
            title: 'Best model',
            cell: ({ participant, model }) => (
              <Anchor
                component="button"
                size="sm"
                aria-label={`${MODEL_LABELS[model]}: show the residuals of ${participant}`}
                onClick={() => onChoose(participant, model)}
              >
                {MODEL_LABELS[model]}
              </Anchor>
            ),
          },
          { title: 'Error', numeric: true, cell: ({ error }) => formatMinutes(error) },
          { title: 'Guessing', numeric: true, cell: ({ baselineError }) => formatMinutes(baselineError) },
        ]}
      />
      <Pager total={total} page={page} onChange={setPage} size={WORST_SHOWN} />
    </Section>
  );
}

function Review({ summary }: { summary: Output<typeof api.forecasts.summary> }) {
  const errors = Object.entries(summary.mae).map(([model, error]) => ({
    value: model as ModelName,
    label: MODEL_LABELS[model as ModelName],
    error,
  }));
  const [chosen, setModel] = useState<ModelName | null>(null);
  const [participant, setParticipant] = useState<string | null>(null);
  const model = chosen ?? errors[0]!.value;
  return (
    <>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Section
          title="How far off each model is"
          description="Mean error on later events that it had not seen. Shorter is better."
        >
          <Chart label="Mean error of each model" height={220}>
            <BarChart data={errors} layout="vertical" margin={{ right: 80 }}>
              <XAxis type="number" hide />
              <YAxis type="category" dataKey="label" width={124} />
              <Bar dataKey="error" fill={SERIES[0]} radius={3} maxBarSize={30} isAnimationActive={false}>
                <LabelList
                  position="right"
                  formatter={(minutes) => formatMinutes(Number(minutes)).replaceAll(' ', '\u00a0')}
                />
              </Bar>
            </BarChart>
          </Chart>
        </Section>
        <WorstServed total={summary.trained} onChoose={(id, best) => (setParticipant(id), setModel(best))} />
      </SimpleGrid>
      <Group>
        <Select label="Residuals of" data={errors} value={model} onChange={setModel} />
        <PersonPicker label="For" placeholder="Everyone" value={participant} onChange={setParticipant} />
      </Group>
      <Residuals model={model} participant={participant ?? undefined} />
    </>
  );
}

export default function Forecasts() {
  const summary = useQuery(rpc.forecasts.summary.queryOptions());
  const train = useJob(api.forecasts.train, ({ trained }) => showDone(`Trained models for ${countOfPeople(trained)}.`));
  const { trained = 0, tooLittleData = 0, intervalsNeeded } = summary.data ?? {};
  return (
    <Page
      title="Forecasts"
      description={`Minutes until each person’s next event. ${trained > 0 ? `Models for ${countOfPeople(trained)}${tooLittleData > 0 ? `; too little data for ${tooLittleData}` : ''}.` : ''}`}
      actions={
        <Button loading={train.isPending} onClick={() => train.mutate({})}>
          Train models
        </Button>
      }
    >
      {train.status}
      <Loaded query={summary}>
        {(data) =>
          data.trained > 0 ? (
            <Review summary={data} />
          ) : (
            <Empty title="Too little data so far">
              A person needs {intervalsNeeded} gaps between logged events. Import an event log, and models are trained
              as the data arrives.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
