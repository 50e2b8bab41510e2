import { Button, Checkbox } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { countOf, sentenceCase } from '../../main/common/words.ts';
import { api, rpc, shell } from '../app/core.ts';
import { DataTable } from '../components/data-table.tsx';
import { useJob } from '../components/job.tsx';
import { Page } from '../components/page.tsx';
import { Loaded, showDone } from '../components/states.tsx';

export default function Exports() {
  const [identified, setIdentified] = useState(false);
  const save = useJob(api.exports.table, ({ rows }) => showDone(`Saved ${countOf(rows, 'row')}.`));

  async function choose(table: string) {
    const file = await shell.chooseSaveLocation({ title: `Save ${table}`, name: `${table}.csv` });
    if (file) save.mutate({ table, file: file.handle, identified });
  }

  return (
    <Page title="Export" description="Tables as CSV, for R, Python and spreadsheets.">
      <Checkbox
        label="Include names, phone numbers, coordinates and free text"
        checked={identified}
        onChange={({ target }) => setIdentified(target.checked)}
      />
      {save.status}
      <Loaded query={useQuery(rpc.exports.tables.queryOptions())}>
        {(tables) => (
          <DataTable
            label="Tables"
            rows={tables}
            columns={[
              { title: 'Table', cell: ({ name }) => sentenceCase(name) },
              { title: 'What it holds', cell: ({ description }) => description },
              {
                title: 'Save',
                numeric: true,
                cell: ({ name }) => (
                  <Button
                    variant="default"
                    size="compact-sm"
                    aria-label={`Save ${name} as CSV`}
                    disabled={save.isPending}
                    onClick={() => void choose(name)}
                  >
                    Save as CSV
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
