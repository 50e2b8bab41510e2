import { Select, SimpleGrid, TagsInput } from '@mantine/core';
import { DAILY_FIGURES } from '../../main/common/measures.ts';
import type { TriageSettings } from '../../main/common/protocol/triage.ts';
import type { ProtocolSectionProps } from '../app/slots.ts';
import { optionsFrom } from '../components/format.ts';
import { WholeNumber } from '../protocol/fields.tsx';

export const order = 80;
export const title = 'Triage';

type NumberSetting = {
  [Key in keyof TriageSettings]: TriageSettings[Key] extends number ? Key : never;
}[keyof TriageSettings];

export function Part({ draft: { triage }, change }: ProtocolSectionProps) {
  const set = (part: Partial<TriageSettings>) => change({ triage: { ...triage, ...part } });
  const field = (label: string, key: NumberSetting, scale = 1) => (
    <WholeNumber
      label={label}
      value={Math.round(triage[key] * scale)}
      onChange={(value) => set({ [key]: value / scale })}
    />
  );
  const { outcome } = triage;
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }} maw={820}>
      {field('People a coach can see in a day', 'dailyCapacity')}
      {field('Days to settle in before any flag', 'settlingDays')}
      {field('Days without an entry that count as silence', 'silentDays')}
      {field('Days without sensor data that count as silence', 'sensorSilentDays')}
      {field('Fall in logging to flag (%)', 'loggingDrop', 100)}
      {field('Risk of dropping out to flag (%)', 'riskThreshold', 100)}
      <Select
        label="Outcome to watch"
        placeholder="None"
        clearable
        data={Object.entries(DAILY_FIGURES).map(([value, { label }]) => ({ value, label }))}
        value={outcome?.figure ?? null}
        onChange={(figure) => set({ outcome: figure ? { figure, better: outcome?.better ?? 'higher' } : null })}
      />
      <Select
        label="Which way is better"
        disabled={!outcome}
        data={optionsFrom({ higher: 'Higher', lower: 'Lower' })}
        value={outcome?.better ?? null}
        onChange={(better) => set({ outcome: { ...outcome!, better: better! } })}
      />
      {field('Worsening to flag (%)', 'outcomeChange', 100)}
      {field('People with one cause that make a group', 'groupSize')}
      <TagsInput
        label="Streaks worth praising (days)"
        value={triage.streakDays.map(String)}
        onChange={(days) => set({ streakDays: days.map(Number).filter(Number.isInteger) })}
      />
    </SimpleGrid>
  );
}
