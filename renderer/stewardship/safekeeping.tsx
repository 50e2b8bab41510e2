import { Tabs } from '@mantine/core';
import { Page } from '../components/page.tsx';
import { Loaded } from '../components/states.tsx';
import { useTabInPath } from '../components/tab-in-path.ts';
import { AtTheTerminal } from './at-the-terminal.tsx';
import { Backups } from './backups.tsx';
import { Doctor } from './doctor.tsx';
import { Keys } from './keys.tsx';
import { Privacy } from './privacy.tsx';
import { atTheStudy, useStatus } from './status.ts';

const TABS = [
  { key: 'backups', title: 'Backups', Panel: atTheStudy ? Backups : AtTheTerminal.Backups },
  { key: 'keys', title: 'Keys', Panel: atTheStudy ? Keys : AtTheTerminal.Keys },
  { key: 'privacy', title: 'Privacy', Panel: Privacy },
  { key: 'doctor', title: 'Check-up', Panel: atTheStudy ? Doctor : AtTheTerminal.Doctor },
];

export default function Safekeeping() {
  const tab = useTabInPath('backups');
  return (
    <Page title="Safekeeping" description="So that a lost or stolen computer loses nothing and reveals nothing.">
      <Loaded query={useStatus()}>
        {(status) => (
          <Tabs {...tab} keepMounted={false}>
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
