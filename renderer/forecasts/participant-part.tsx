import { Group, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { MODEL_LABELS } from '../../main/common/protocol/forecasts.ts';
import { formatMinutes } from '../../main/common/words.ts';
import { rpc } from '../app/core.ts';
import type { Participant } from '../app/slots.ts';
import { formatMoment } from '../components/format.ts';
import { Figure } from '../components/page.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Residuals } from './residuals.tsx';

export const order = 20;
export const title = 'Forecasts';

export function Part({ person }: { person: Participant }) {
  return (
    <Loaded query={useQuery(rpc.forecasts.person.queryOptions({ input: { participant: person.id } }))}>
      {(forecast) =>
        forecast.status === 'too-little-data' ? (
          <Empty title="Too little data">
            A model needs {forecast.needed} gaps between logged events, and they have {forecast.intervals}.
          </Empty>
        ) : (
          <Stack>
            <Group gap="xl">
              <Figure
                label="Forecast after their latest event (their time)"
                value={formatMoment(forecast.nextAt, person.timezone)}
              />
              <Figure label="Best model" value={MODEL_LABELS[forecast.model]} />
              <Figure label="Usually off by" value={formatMinutes(forecast.error)} />
              <Figure label="Guessing their median gap is off by" value={formatMinutes(forecast.baselineError)} />
            </Group>
            <Residuals model={forecast.model} participant={person.id} />
          </Stack>
        )
      }
    </Loaded>
  );
}
