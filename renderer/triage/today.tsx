import { Select, Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useState } from 'react';
import { RESEARCHERS } from '../../main/common/roles.ts';
import { rpc } from '../app/core.ts';
import { useIsOneOf } from '../app/slots.ts';
import { Page } from '../components/page.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { Queue } from './queue.tsx';

const Caseloads = lazy(() => import('./caseloads.tsx'));
const NO_COACH = '\0';

export default function Today() {
  const isLead = useIsOneOf(RESEARCHERS);
  const { data: coaches = [] } = useQuery(rpc.participants.coaches.queryOptions({ enabled: isLead }));
  const [chosen, setChosen] = useState<string | null>(null);
  const tab = useTabInPath('queue');
  const coach = chosen === NO_COACH ? '' : (chosen ?? undefined);
  const queue = <Queue key={coach} coach={coach} />;
  return (
    <Page
      title="Today"
      description="Who needs a coach, most pressing first."
      actions={
        isLead &&
        coaches.length > 0 && (
          <Select
            aria-label="Whose queue"
            placeholder="Every coach"
            clearable
            data={[...coaches, { value: NO_COACH, label: 'No coach' }]}
            value={chosen}
            onChange={setChosen}
          />
        )
      }
    >
      {isLead ? (
        <Tabs {...tab} keepMounted={false}>
          <Tabs.List mb="md">
            <Tabs.Tab value="queue">Queue</Tabs.Tab>
            <Tabs.Tab value="caseloads">Coaches and caseloads</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="queue">{queue}</Tabs.Panel>
          <Tabs.Panel value="caseloads">
            <Suspense>
              <Caseloads />
            </Suspense>
          </Tabs.Panel>
        </Tabs>
      ) : (
        queue
      )}
    </Page>
  );
}
