import { Tabs } from '@mantine/core';
import { useState } from 'react';
import { Page } from '../components/page.tsx';
import { Composer } from './composer.tsx';
import { Halted } from './halted.tsx';
import { Outbox } from './outbox.tsx';

export default function Messages() {
  const [tab, setTab] = useState<string | null>('compose');
  return (
    <Page
      title="Messages"
      description="Every message is checked against consent, phase, quiet hours and limits, when it is queued and again when it is sent."
    >
      <Halted />
      <Tabs value={tab} onChange={setTab}>
        <Tabs.List mb="md">
          <Tabs.Tab value="compose">New nudge</Tabs.Tab>
          <Tabs.Tab value="outbox">Outbox</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="compose">
          <Composer onSent={() => setTab('outbox')} />
        </Tabs.Panel>
        <Tabs.Panel value="outbox">{tab === 'outbox' && <Outbox />}</Tabs.Panel>
      </Tabs>
    </Page>
  );
}
