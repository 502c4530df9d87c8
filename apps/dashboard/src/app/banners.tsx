import { Alert, Group, Text } from '@mantine/core';
import { IconAlertTriangle, IconPlayerPause } from '@tabler/icons-react';
import { useLocation } from 'react-router';
import { PauseSwitch } from '../administration/pause-switch.js';
import { useInstallation } from '../api/lookups.js';
import { useGet } from '../api/queries.js';
import { nameOf, whyDisabled } from '../endpoints/endpoint-name.js';
import { To } from '../parts/page.js';

/** What stops deliveries is shown on every page. */
export function Banners() {
  const isPaused = useInstallation().data?.paused;
  const disabled = useGet('/v1/endpoints', { status: 'disabled', limit: 2 }).data?.data ?? [];
  const [first, second] = disabled;
  const isOnItsPage = useLocation().pathname.includes(`/${first?.id}`) && !second;
  return (
    <>
      {isPaused && (
        <Alert color="yellow" icon={<IconPlayerPause />} mb="md" py="xs" styles={{ wrapper: { alignItems: 'center' } }}>
          <Group justify="space-between">
            <Text>
              <b>All deliveries are paused.</b> Events are still accepted, and held until deliveries resume.
            </Text>
            <PauseSwitch isPaused size="xs" />
          </Group>
        </Alert>
      )}
      {first && !isOnItsPage && (
        <Alert color="red" icon={<IconAlertTriangle />} mb="md" py="xs">
          {second ? (
            <>
              <b>Several endpoints are disabled.</b> Their events are held.{' '}
              <To to="/endpoints?status=disabled">Review them</To>
            </>
          ) : (
            <>
              <b>{nameOf(first)} is disabled:</b> {whyDisabled(first)}. Its events are held.{' '}
              <To to={`/endpoints/${first.id}`}>Review it</To>
            </>
          )}
        </Alert>
      )}
    </>
  );
}
