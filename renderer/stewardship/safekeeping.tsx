import { Tabs } from '@mantine/core';
import { useSearchParams } from 'react-router';
import { Page } from '../components/page.tsx';
import { Loaded } from '../components/states.tsx';
import { Backups } from './backups.tsx';
import { Doctor } from './doctor.tsx';
import { Keys } from './keys.tsx';
import { Privacy } from './privacy.tsx';
import { atTheStudy, useStatus } from './status.ts';

const TABS = [
  { key: 'backups', title: 'Backups', Panel: Backups, local: true },
  { key: 'keys', title: 'Keys', Panel: Keys, local: true },
  { key: 'privacy', title: 'Privacy', Panel: Privacy, local: false },
  { key: 'doctor', title: 'Check-up', Panel: Doctor, local: true },
].filter(({ local }) => atTheStudy || !local);

export default function Safekeeping() {
  const [search, setSearch] = useSearchParams();
  return (
    <Page title="Safekeeping" description="So that a lost or stolen computer loses nothing and reveals nothing.">
      <Loaded query={useStatus()}>
        {(status) => (
          <Tabs
            value={search.get('tab') ?? TABS[0]!.key}
            onChange={(tab) => setSearch({ tab: tab! })}
            keepMounted={false}
          >
            <Tabs.List mb="md">
              {TABS.map(({ key, title }) => (
                <Tabs.Tab key={key} value={key}>
                  {title}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {TABS.map(({ key, Panel }) => (
              <Tabs.Panel key={key} value={key}>
                <Panel status={status} />
              </Tabs.Panel>
            ))}
          </Tabs>
        )}
      </Loaded>
    </Page>
  );
}
