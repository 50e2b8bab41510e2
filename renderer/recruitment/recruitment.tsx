import { Tabs } from '@mantine/core';
import { Page } from '../components/page.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { Board } from './board.tsx';
import { Funnel } from './funnel.tsx';
import { Incidents } from './incidents.tsx';
import { Payments } from './payments.tsx';
import { Screening } from './screening.tsx';

const TABS = [
  { value: 'funnel', title: 'Funnel', Tab: Funnel },
  { value: 'screening', title: 'Screening', Tab: Screening },
  { value: 'events', title: 'Events and deviations', Tab: Incidents },
  { value: 'board', title: 'Ethics board', Tab: Board },
  { value: 'payments', title: 'Payments', Tab: Payments },
];

export default function Recruitment() {
  return (
    <Page title="Recruitment" description="From screening to payment, with what the ethics board needs on the way.">
      <Tabs {...useTabInPath('funnel')} keepMounted={false}>
        <Tabs.List mb="md">
          {TABS.map(({ value, title }) => (
            <Tabs.Tab key={value} value={value}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {TABS.map(({ value, Tab }) => (
          <Tabs.Panel key={value} value={value}>
            <Tab />
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
