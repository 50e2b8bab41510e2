import { Button, Group, Select, Stack, TagsInput, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { Block } from '../../main/common/document.ts';
import type { JobHandle } from '../../main/common/jobs.ts';
import type { ChosenFile } from '../../main/common/shell.ts';
import type { Conventions } from '../../main/imports/tables/conventions.ts';
import { api } from '../app/core.ts';
import { FileDrop } from '../components/file-drop.tsx';
import { optionsFrom } from '../components/format.ts';
import { useJob } from '../components/job.tsx';
import { ConventionFields } from '../components/table-reading.tsx';
import { Blocks } from './blocks.tsx';

const DESIGNS = { phases: 'Phases', trial: 'Micro-randomised trial' };
const HINTS = {
  phases: 'A table with the columns case, time, phase and value.',
  trial: 'A table with a row for each decision point: participant, available, probability, treatment and outcome.',
};
/** A file may hold more rows than a page can show at once. */
const ROWS_SHOWN = 300;

const shortened = (block: Block): Block =>
  block.type === 'table' && block.rows.length > ROWS_SHOWN
    ? { ...block, title: `${block.title}, first ${ROWS_SHOWN} rows`, rows: block.rows.slice(0, ROWS_SHOWN) }
    : block;

export function FromFile() {
  const [design, setDesign] = useState<keyof typeof DESIGNS>('phases');
  const [file, setFile] = useState<ChosenFile>();
  const [outcome, setOutcome] = useState('');
  const [moderators, setModerators] = useState<string[]>([]);
  const [controls, setControls] = useState<string[]>([]);
  const [conventions, setConventions] = useState<Conventions>({});
  const job = useJob(({ handle }: ChosenFile): Promise<JobHandle<{ blocks: Block[] }>> => {
    const [common, column] = [{ ...conventions, file: handle }, outcome.trim() || undefined];
    return design === 'phases'
      ? api.analysis.phasesFile({ ...common, measure: column })
      : api.analysis.trialFile({
          ...common,
          outcome: column,
          moderators,
          controls: controls.length > 0 ? controls : undefined,
        });
  });
  return (
    <Stack>
      <Group align="flex-end">
        <Select
          label="Design"
          data={optionsFrom(DESIGNS)}
          value={design}
          onChange={(value) => value && setDesign(value)}
        />
        <TextInput
          label="Outcome column"
          placeholder="Found by its name"
          value={outcome}
          onChange={({ target }) => setOutcome(target.value)}
        />
        {design === 'trial' && (
          <>
            <TagsInput label="Moderator columns" miw={200} value={moderators} onChange={setModerators} />
            <TagsInput label="Covariate columns" miw={200} value={controls} onChange={setControls} />
          </>
        )}
        {job.error && <ConventionFields value={conventions} onChange={setConventions} />}
        {file && (
          <Button variant="default" loading={job.isPending} onClick={() => job.mutate(file)}>
            Analyse again
          </Button>
        )}
      </Group>
      <FileDrop
        title={file?.name ?? 'Drop a table to analyse'}
        hint={`${HINTS[design]} It is not added to the study.`}
        onFiles={([chosen]) => (setFile(chosen), job.mutate(chosen!))}
      />
      {job.status}
      <Blocks blocks={job.data?.blocks.map(shortened)} />
    </Stack>
  );
}
