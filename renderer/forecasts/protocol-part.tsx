import { Checkbox, Select, Stack, TextInput } from '@mantine/core';
import type { ForecastSettings } from '../../main/common/protocol/forecasts.ts';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { WholeNumber } from '../protocol/fields.tsx';

export const order = 50;
export const title = 'Forecasts';

export function Part({ draft: { forecasts }, change }: ProtocolSectionProps) {
  const set = (part: Partial<ForecastSettings>) => change({ forecasts: { ...forecasts, ...part } });
  return (
    <Stack maw={480}>
      <TextInput
        label="Tracker"
        description="Its entries are forecast, whether snacks, cigarettes or headaches. Event logs go into it by default."
        value={forecasts.tracker}
        onChange={({ target }) => set({ tracker: target.value })}
      />
      <TextInput
        label="Only events with this label"
        placeholder="Every event"
        value={forecasts.label ?? ''}
        onChange={({ target }) => set({ label: target.value || null })}
      />
      <Select
        label="Time bins in a day"
        description="For the paper’s models. Auto uses the exact time."
        data={['4', '12']}
        value={String(forecasts.bins)}
        onChange={(bins) => set({ bins: bins === '4' ? 4 : 12 })}
      />
      <WholeNumber
        label="Longest gap (minutes)"
        description="A longer one counts as a break in logging."
        value={forecasts.maxGapMinutes}
        onChange={(maxGapMinutes) => set({ maxGapMinutes })}
      />
      <WholeNumber
        label="Gaps needed for a model"
        value={forecasts.minIntervals}
        onChange={(minIntervals) => set({ minIntervals })}
      />
      <Checkbox
        label="Let new people borrow from the cohort"
        description="Only fitted parameters are shared, never events."
        checked={forecasts.pooling}
        onChange={({ target }) => set({ pooling: target.checked })}
      />
    </Stack>
  );
}
