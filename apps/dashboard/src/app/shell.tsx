import { ActionIcon, Anchor, AppShell, Burger, Button, Container, Group, Menu } from '@mantine/core';
import { useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { IconChevronDown, IconLogout, IconMoon, IconSun } from '@tabler/icons-react';
import { useEffect } from 'react';
import { Outlet, useLocation } from 'react-router';
import { useAction } from '../api/queries.js';
import { Logo } from '../parts/logo.js';
import { describeScope } from '../parts/scope.js';
import { useSession } from '../session/session.js';
import { signOut } from '../session/sign-in.js';
import { Banners } from './banners.js';
import { CrashGuard } from './crash-guard.js';
import { Navigation } from './navigation.js';
import { Search } from './search.js';

function SchemeSwitch() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size="lg"
      aria-label={`Use the ${other} theme`}
      onClick={() => setColorScheme(other)}
    >
      {other === 'dark' ? <IconMoon size={18} /> : <IconSun size={18} />}
    </ActionIcon>
  );
}

function UserMenu() {
  const session = useSession();
  const leave = useAction(signOut, 'Signed out.');
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          maw="min(14rem, 28vw)"
          px="xs"
          rightSection={<IconChevronDown size={14} />}
        >
          <span className="clip" style={{ lineHeight: 1.5 }}>
            {session.name}
          </span>
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          {session.role} · {describeScope(session)}
        </Menu.Label>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => leave.mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function Shell() {
  const [isOpen, { toggle, close }] = useDisclosure();
  const { pathname } = useLocation();
  useHotkeys([['Escape', close, { preventDefault: false }]]);
  useEffect(() => void scrollTo(0, 0), [pathname]);
  return (
    <AppShell
      header={{ height: 56 }}
      navbar={{ width: 208, breakpoint: 'sm', collapsed: { mobile: !isOpen } }}
      padding="lg"
    >
      <AppShell.Header style={{ borderColor: 'var(--hairline)' }}>
        <Group h="100%" px="lg" wrap="nowrap" gap="xs">
          <Anchor href="#content" className="skip-link">
            Skip to content
          </Anchor>
          <Burger
            opened={isOpen}
            onClick={toggle}
            hiddenFrom="sm"
            size="sm"
            aria-label="Navigation"
            aria-expanded={isOpen}
          />
          <Group w={198} flex="none" visibleFrom="sm">
            <Logo />
          </Group>
          <Search />
          <Group gap={4} ml="auto" wrap="nowrap">
            <SchemeSwitch />
            <UserMenu />
          </Group>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar
        className={isOpen ? undefined : 'closed-on-phone'}
        px="xs"
        bg="var(--surface-sunken)"
        style={{ borderColor: 'var(--hairline)', overflowY: 'auto' }}
      >
        <Navigation onFollow={close} />
      </AppShell.Navbar>
      <AppShell.Main id="content" tabIndex={-1}>
        <Container size={1320} p={0}>
          <Banners />
          <CrashGuard key={pathname}>
            <Outlet />
          </CrashGuard>
        </Container>
      </AppShell.Main>
    </AppShell>
  );
}
