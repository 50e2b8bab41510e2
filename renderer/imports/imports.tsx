import { Button, Checkbox, Group, SimpleGrid, Text } from '@mantine/core';
import { useState } from 'react';
import type { ChosenFile } from '../../main/common/shell.ts';
import { countOf } from '../../main/common/words.ts';
import type { Conventions } from '../../main/imports/tables/conventions.ts';
import { api } from '../app/core.ts';
import { FileDrop } from '../components/file-drop.tsx';
import { useJob } from '../components/job.tsx';
import { Page, Section } from '../components/page.tsx';
import { PersonPicker } from '../components/pickers.tsx';
import { Problem } from '../components/states.tsx';
import { ConventionFields } from '../components/table-reading.tsx';
import { History } from './history.tsx';
import { Report } from './report.tsx';

type Options = Conventions & { participant?: string; enroll?: boolean; allDates?: boolean };

export default function Imports() {
  const [files, setFiles] = useState<ChosenFile[]>([]);
  const [options, setOptions] = useState<Options>({});
  const change = (part: Options) => setOptions({ ...options, ...part });
  // What failed stays chosen, so that it can be tried again with other options.
  const run = useJob(api.imports.start, (outcomes) =>
    setFiles((chosen) =>
      chosen.filter(({ name }) => outcomes.some((outcome) => outcome.name === name && outcome.error)),
    ),
  );

  function choose(chosen: ChosenFile[]) {
    setFiles(chosen);
    // The last file's owner must never carry over to the next one.
    setOptions({});
    run.reset();
  }

  return (
    <Page title="Imports" description="Importing the same data again adds only what is new.">
      <FileDrop
        several
        title="Drop files or folders here"
        hint="Apple Health exports (export.zip), and event logs with participant and time columns."
        onFiles={choose}
      />
      {files.length > 0 && (
        <Section
          title={files.length === 1 ? files[0]!.name : countOf(files.length, 'file')}
          description={
            files.length > 1 &&
            files
              .slice(0, 12)
              .map(({ name }) => name)
              .join(', ')
          }
        >
          <SimpleGrid cols={{ base: 1, sm: 3 }}>
            <PersonPicker
              label="Whose data is it?"
              placeholder="The file has ids"
              value={options.participant ?? null}
              onChange={(id) => change({ participant: id ?? undefined })}
            />
            <ConventionFields value={options} onChange={change} />
          </SimpleGrid>
          <Group>
            <Checkbox
              label="Enrol ids that are not in the study yet"
              checked={options.enroll ?? false}
              onChange={({ target }) => change({ enroll: target.checked })}
            />
            <Checkbox
              label="Keep all dates, even long before the start"
              checked={options.allDates ?? false}
              onChange={({ target }) => change({ allDates: target.checked })}
            />
            <Button
              ml="auto"
              loading={run.isPending}
              onClick={() => run.mutate({ ...options, files: files.map(({ handle }) => handle) })}
            >
              Import
            </Button>
          </Group>
        </Section>
      )}
      {run.status}
      {run.data?.map(({ name, report, error }, index) =>
        report ? (
          <Section key={index} title={`Imported ${name}`}>
            <Report
              report={report}
              onRemedy={(remedy) =>
                run.mutate({ ...run.variables, files: [run.variables.files[index]!], [remedy]: true })
              }
            />
            {report.unreadFiles.length > 0 && (
              <Text size="xs" c="dimmed" lineClamp={2}>
                Not read: {report.unreadFiles.slice(0, 20).join(', ')}
              </Text>
            )}
          </Section>
        ) : (
          <Problem key={index} error={error} />
        ),
      )}
      <History />
    </Page>
  );
}
