import { Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { keyFrom } from '../../main/common/words.ts';
import { rpc } from '../app/core.ts';
import { Page } from '../components/page.tsx';
import { Loaded } from '../components/states.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { FromFile } from './from-file.tsx';
import { Planning } from './planning.tsx';
import { Report } from './report.tsx';
import { Outcomes, People, Trials } from './study-tabs.tsx';

const TABS = Object.entries({
  Outcomes,
  'Person by person': People,
  'Randomised decisions': Trials,
  Planning,
  Report,
  'From a file': FromFile,
});

export default function Results() {
  const tab = useTabInPath('outcomes');
  return (
    <Page title="Results" description="Did it work? Each person counts once, and each estimate has its 95% interval.">
      <Loaded query={useQuery(rpc.protocol.get.queryOptions())}>
        {({ protocol }) => (
          <Tabs {...tab} keepMounted={false}>
            <Tabs.List mb="md">
              {TABS.map(([title]) => (
                <Tabs.Tab key={title} value={keyFrom(title)}>
                  {title}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {TABS.map(([title, Tab]) => (
              <Tabs.Panel key={title} value={keyFrom(title)}>
                <Tab protocol={protocol} />
              </Tabs.Panel>
            ))}
          </Tabs>
        )}
      </Loaded>
    </Page>
  );
}
