import {
  ActionIcon,
  AppShell,
  Badge,
  Burger,
  Group,
  Kbd,
  NavLink,
  ScrollArea,
  Stack,
  Text,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { spotlight } from '@mantine/spotlight';
import { IconLogout, IconMoon, IconSearch, IconSun } from '@tabler/icons-react';
import { Suspense } from 'react';
import { Link, Navigate, Route, Routes, useLocation, useNavigate } from 'react-router';
import { showProblem } from '../components/states.tsx';
import { signOut } from '../team/session.ts';
import { api, onTeamServer, queryClient, type Output } from './core.ts';
import { Palette } from './palette.tsx';
import { RunningJobs } from './running-jobs.tsx';
import { useAllowed, type Screen } from './slots.ts';

const SCREENS = Object.values(import.meta.glob<Screen[]>('../*/screens.ts', { eager: true, import: 'screens' })).flat();

type Study = NonNullable<Output<typeof api.study.current>>;

function ModeBadge({ study }: { study: Study }) {
  if (study.live) return <Badge color="red">Live: real texts</Badge>;
  return (
    <Badge color={study.simulated ? 'grape' : 'gray'}>{study.simulated ? 'Simulated people' : 'Practice mode'}</Badge>
  );
}

export function Frame({ study }: { study: Study }) {
  const { pathname } = useLocation();
  const navigate = useNavigate();
  // Today is a coach's home.
  const screens = useAllowed(SCREENS).map((screen) =>
    screen.path === '/' && study.actor.role === 'coach'
      ? { ...screen, path: '/overview', nav: { ...screen.nav!, label: 'Overview' } }
      : screen,
  );
  const links = screens
    .flatMap(({ path, nav }) => (nav ? [{ path, ...nav }] : []))
    .toSorted((a, b) => a.order - b.order);
  const leave = onTeamServer ? `Sign out ${study.actor.name}` : 'Close this study';
  const [menuOpen, menu] = useDisclosure();
  const dark = useComputedColorScheme() === 'dark';
  const { setColorScheme } = useMantineColorScheme();
  useHotkeys(
    links.slice(0, 9).map(({ path }, index) => [`mod+${index + 1}`, () => void navigate(path)]),
    [],
  );

  async function closeStudy() {
    await api.study.close();
    await navigate('/');
    await queryClient.resetQueries();
  }

  const switchColours = () => setColorScheme(dark ? 'light' : 'dark');
  const leaveStudy = () => void (onTeamServer ? signOut() : closeStudy()).catch(showProblem);

  return (
    <AppShell navbar={{ width: 216, breakpoint: 'sm', collapsed: { mobile: !menuOpen } }} padding="lg">
      <Burger
        opened={menuOpen}
        onClick={menu.toggle}
        hiddenFrom="sm"
        aria-label="Menu"
        pos="fixed"
        top={8}
        right={8}
        style={{ zIndex: 150 }}
      />
      <AppShell.Navbar p="sm" aria-label="Screens">
        <Stack gap={4} px="xs" pb="sm">
          <Text fw={700} lineClamp={2}>
            {study.name}
          </Text>
          <ModeBadge study={study} />
        </Stack>
        <NavLink
          component="button"
          label="Find"
          leftSection={<IconSearch size={18} />}
          rightSection={<Kbd size="xs">Ctrl K</Kbd>}
          onClick={spotlight.open}
          py={6}
          bdrs="md"
        />
        <AppShell.Section grow component={ScrollArea}>
          {links.map(({ path, label, icon: Icon }) => {
            const active = pathname === path || pathname.startsWith(`${path}/`);
            return (
              <NavLink
                key={path}
                component={Link}
                to={path}
                label={label}
                leftSection={<Icon size={18} />}
                active={active}
                aria-current={active ? 'page' : undefined}
                onClick={menu.close}
                py={6}
                bdrs="md"
              />
            );
          })}
        </AppShell.Section>
        <RunningJobs />
        <Group gap="xs" pt="xs">
          <Tooltip label={dark ? 'Use light colours' : 'Use dark colours'}>
            <ActionIcon
              variant="default"
              size="lg"
              aria-label={dark ? 'Use light colours' : 'Use dark colours'}
              onClick={switchColours}
            >
              {dark ? <IconSun size={18} /> : <IconMoon size={18} />}
            </ActionIcon>
          </Tooltip>
          <Tooltip label={leave}>
            <ActionIcon variant="default" size="lg" aria-label={leave} onClick={leaveStudy}>
              <IconLogout size={18} />
            </ActionIcon>
          </Tooltip>
        </Group>
      </AppShell.Navbar>
      <Palette
        screens={screens}
        extras={[
          { id: 'colours', label: dark ? 'Use light colours' : 'Use dark colours', onClick: switchColours },
          { id: 'leave', label: leave, onClick: leaveStudy },
        ]}
      />
      <AppShell.Main>
        <Suspense>
          <Routes>
            {study.actor.role === 'coach' && <Route path="/" element={<Navigate to="/today" replace />} />}
            {screens.map(({ path, Component }) => (
              <Route key={path} path={path} element={<Component />} />
            ))}
            <Route path="*" element={<Navigate to="/" />} />
          </Routes>
        </Suspense>
      </AppShell.Main>
    </AppShell>
  );
}
