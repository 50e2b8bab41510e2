import { Stack, Tabs } from '@mantine/core';
import { RESEARCHERS } from '../../main/common/roles.ts';
import { useIsOneOf } from '../app/slots.ts';
import { Page } from '../components/page.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { Coverage } from './coverage.tsx';
import { History } from './history.tsx';
import { NewImport } from './new-import.tsx';
import { Requests } from './requests.tsx';
import { SavedMappings } from './saved-mappings.tsx';

export default function Imports() {
  const { value: tab, onChange: setTab } = useTabInPath('import');
  const isResearcher = useIsOneOf(RESEARCHERS);
  return (
    <Page title="Imports" description="Importing the same data again adds only what is new.">
      <Tabs value={tab} onChange={setTab}>
        <Tabs.List mb="md">
          <Tabs.Tab value="import">Import files</Tabs.Tab>
          <Tabs.Tab value="coverage">Coverage</Tabs.Tab>
          <Tabs.Tab value="requests">Ask for exports</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="import">
          <Stack>
            <NewImport />
            {isResearcher && <History />}
            {isResearcher && <SavedMappings />}
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="coverage">{tab === 'coverage' && <Coverage />}</Tabs.Panel>
        <Tabs.Panel value="requests">{tab === 'requests' && <Requests />}</Tabs.Panel>
      </Tabs>
    </Page>
  );
}
