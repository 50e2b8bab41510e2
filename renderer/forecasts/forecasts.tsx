import { Tabs } from '@mantine/core';
import { ANALYSTS, RESEARCHERS, STAFF } from '../../main/common/roles.ts';
import { keyFrom } from '../../main/common/words.ts';
import { useAllowed } from '../app/slots.ts';
import { Page } from '../components/page.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { Accuracy } from './accuracy.tsx';
import { Locations } from './locations.tsx';
import { Paper } from './paper.tsx';
import { Reach } from './reach.tsx';

const TABS = [
  { title: 'Accuracy', roles: STAFF, Panel: Accuracy },
  { title: 'Nudge timing', roles: STAFF, Panel: Reach },
  // Its results live in the page, and so must outlast a look at another tab.
  { title: 'Repeat the paper', roles: ANALYSTS, Panel: Paper, keepMounted: true },
  { title: 'Locations', roles: RESEARCHERS, Panel: Locations },
];

export default function Forecasts() {
  const tabs = useAllowed(TABS);
  const tab = useTabInPath(keyFrom(tabs[0]!.title));
  return (
    <Page title="Forecasts" description="When each person’s next event will come, and how far that can be trusted.">
      <Tabs {...tab} keepMounted={false}>
        <Tabs.List mb="md">
          {tabs.map(({ title }) => (
            <Tabs.Tab key={title} value={keyFrom(title)}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ title, Panel, keepMounted }) => (
          <Tabs.Panel key={title} value={keyFrom(title)} keepMounted={keepMounted}>
            <Panel />
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
