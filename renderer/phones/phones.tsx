import { Stack, Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { RESEARCHERS } from '../../main/common/roles.ts';
import { rpc } from '../app/core.ts';
import { useIsOneOf } from '../app/slots.ts';
import { Page } from '../components/page.tsx';
import { Loaded } from '../components/states.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { Files } from './files.tsx';
import { PairMany, PairOne } from './pairing.tsx';
import { PhoneList } from './phone-list.tsx';
import { SetUp } from './set-up.tsx';

const Preview = lazy(() => import('./preview.tsx'));

export default function Phones() {
  const isResearcher = useIsOneOf(RESEARCHERS);
  const tabs = useTabInPath('');
  return (
    <Page
      title="Phones"
      description="People log on their own phone, with or without a signal. Only this study can read what they send."
    >
      <Loaded query={useQuery(rpc.phones.addresses.queryOptions())}>
        {(addresses) => (
          <Tabs
            value={
              tabs.value || (addresses.site || !isResearcher ? 'paired' : addresses.simulated ? 'preview' : 'set-up')
            }
            onChange={tabs.onChange}
            keepMounted={false}
          >
            <Tabs.List mb="md">
              <Tabs.Tab value="paired">Paired</Tabs.Tab>
              <Tabs.Tab value="pair">Pair</Tabs.Tab>
              {isResearcher && <Tabs.Tab value="files">Files</Tabs.Tab>}
              {isResearcher && <Tabs.Tab value="preview">Try it</Tabs.Tab>}
              {isResearcher && <Tabs.Tab value="set-up">Set up</Tabs.Tab>}
            </Tabs.List>
            <Tabs.Panel value="paired">
              <PhoneList />
            </Tabs.Panel>
            <Tabs.Panel value="pair">
              <Stack maw={760}>
                <PairOne />
                <PairMany />
              </Stack>
            </Tabs.Panel>
            <Tabs.Panel value="files">
              <Files />
            </Tabs.Panel>
            <Tabs.Panel value="preview">
              <Suspense>
                <Preview simulated={addresses.simulated} />
              </Suspense>
            </Tabs.Panel>
            <Tabs.Panel value="set-up">
              <SetUp addresses={addresses} />
            </Tabs.Panel>
          </Tabs>
        )}
      </Loaded>
    </Page>
  );
}
