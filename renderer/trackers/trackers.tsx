import { Badge, Button, Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link, useSearchParams } from 'react-router';
import { RESEARCHERS } from '../../main/common/roles.ts';
import { rpc } from '../app/core.ts';
import { useIsOneOf } from '../app/slots.ts';
import { Page } from '../components/page.tsx';
import { Library, StudyTrackers } from './lists.tsx';
import { ProposeButton } from './propose.tsx';
import { Review } from './review.tsx';
import { Surveys } from './surveys.tsx';

export default function Trackers() {
  const designs = useIsOneOf(RESEARCHERS);
  const [parameters, setParameters] = useSearchParams();
  const { data: queue } = useQuery(rpc.entries.queue.queryOptions({ input: { limit: 1 } }));
  const actions = (
    <>
      <ProposeButton />
      <Button component={Link} to="/trackers/new">
        New tracker
      </Button>
    </>
  );
  return (
    <Page
      title="Trackers"
      description="What people log, by text, on their phone or through a coach."
      actions={designs && actions}
    >
      <Tabs
        value={parameters.get('tab') ?? (designs ? 'study' : 'review')}
        onChange={(tab) => setParameters({ tab: tab! })}
        keepMounted={false}
      >
        <Tabs.List mb="md">
          <Tabs.Tab value="study">In this study</Tabs.Tab>
          <Tabs.Tab
            value="review"
            rightSection={
              queue?.total ? (
                <Badge size="sm" variant="default">
                  {queue.total}
                </Badge>
              ) : undefined
            }
          >
            Review
          </Tabs.Tab>
          <Tabs.Tab value="surveys">Surveys</Tabs.Tab>
          {designs && <Tabs.Tab value="library">Library</Tabs.Tab>}
        </Tabs.List>
        <Tabs.Panel value="study">
          <StudyTrackers />
        </Tabs.Panel>
        <Tabs.Panel value="review">
          <Review />
        </Tabs.Panel>
        <Tabs.Panel value="surveys">
          <Surveys />
        </Tabs.Panel>
        <Tabs.Panel value="library">
          <Library />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
