import { NavLink, Text } from '@mantine/core';
import {
  IconBolt,
  IconBook2,
  IconBuildingStore,
  IconChartBar,
  IconEraser,
  IconHistory,
  IconInboxOff,
  IconKey,
  IconPlugConnected,
  IconProgress,
  IconSend,
  IconSettings,
  IconUsers,
  IconWebhook,
  type Icon,
} from '@tabler/icons-react';
import { Link, useLocation } from 'react-router';
import { useRights, type Rights } from '../session/session.js';

const GROUPS: Record<string, [label: string, to: string, icon: Icon, needs?: keyof Rights][]> = {
  Activity: [
    ['Overview', '/', IconChartBar],
    ['Deliveries', '/deliveries', IconSend],
    ['Events', '/events', IconBolt],
    ['Rejected', '/rejected', IconInboxOff, 'browse'],
    ['Jobs', '/jobs', IconProgress],
  ],
  Setup: [
    ['Endpoints', '/endpoints', IconWebhook],
    ['Sources', '/sources', IconPlugConnected, 'browse'],
    ['Stores', '/stores', IconBuildingStore, 'browse'],
    ['Accounts', '/accounts', IconUsers, 'browse'],
    ['Catalogue', '/catalogue', IconBook2],
  ],
  Administration: [
    ['Keys', '/keys', IconKey, 'administer'],
    ['Changes', '/changes', IconHistory, 'administerAll'],
    ['Erasure', '/erasure', IconEraser, 'administer'],
    ['Settings', '/settings', IconSettings, 'browse'],
  ],
};

export function Navigation({ onFollow }: { onFollow: () => void }) {
  const may = useRights();
  const section = `/${useLocation().pathname.split('/')[1]}`;
  return Object.entries(GROUPS).map(([group, all]) => {
    const links = all.filter(([, , , needs]) => !needs || may[needs]);
    if (links.length === 0) return null;
    return (
      <div key={group}>
        <Text size="xs" c="dimmed" fw={600} px="sm" mt="md" mb={4}>
          {group}
        </Text>
        {links.map(([label, to, Icon]) => (
          <NavLink
            key={to}
            component={Link}
            to={to}
            label={label}
            leftSection={<Icon size={17} stroke={1.7} />}
            aria-current={to === section ? 'page' : undefined}
            onClick={onFollow}
            py={5}
            bdrs="md"
          />
        ))}
      </div>
    );
  });
}
