import { Tabs } from '@mantine/core';
import { RESEARCHERS } from '../../main/common/roles.ts';
import { useIsOneOf } from '../app/slots.ts';
import { Page } from '../components/page.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { Composer } from './composer.tsx';
import { Halted, StopSwitch } from './halted.tsx';
import { Outbox } from './outbox.tsx';
import { Rehearsal } from './rehearsal.tsx';
import { Schedule } from './schedule.tsx';

export default function Messages() {
  const { value: tab, onChange: setTab } = useTabInPath('compose');
  const isResearcher = useIsOneOf(RESEARCHERS);
  return (
    <Page
      title="Messages"
      description="Every message is checked against consent, phase, quiet hours and limits, when it is queued and again when it is sent."
      actions={<StopSwitch />}
    >
      <Halted />
      <Tabs value={tab} onChange={setTab}>
        <Tabs.List mb="md">
          <Tabs.Tab value="compose">New nudge</Tabs.Tab>
          <Tabs.Tab value="outbox">Outbox</Tabs.Tab>
          {isResearcher && <Tabs.Tab value="rules">Rules</Tabs.Tab>}
          {isResearcher && <Tabs.Tab value="library">Library</Tabs.Tab>}
          {isResearcher && <Tabs.Tab value="rehearsal">Rehearsal</Tabs.Tab>}
        </Tabs.List>
        <Tabs.Panel value="compose">
          <Composer onSent={() => setTab('outbox')} />
        </Tabs.Panel>
        <Tabs.Panel value="outbox">{tab === 'outbox' && <Outbox />}</Tabs.Panel>
        <Tabs.Panel value="rules">{tab === 'rules' && <Schedule list="rules" />}</Tabs.Panel>
        <Tabs.Panel value="library">{tab === 'library' && <Schedule list="library" />}</Tabs.Panel>
        <Tabs.Panel value="rehearsal">{isResearcher && <Rehearsal />}</Tabs.Panel>
      </Tabs>
    </Page>
  );
}
