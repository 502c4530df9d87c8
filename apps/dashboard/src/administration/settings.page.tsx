import { Anchor, Group, Stack, Text } from '@mantine/core';
import { useInstallation } from '../api/lookups.js';
import { Copyable } from '../parts/copy.js';
import { Facts, Loaded, Page, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { counted } from '../parts/words.js';
import { PauseSwitch } from './pause-switch.js';

export const SettingsPage = () => (
  <Page title="Settings">
    <Loaded query={useInstallation()}>
      {({ paused, version, ingest_url, retention_days, kafka_retention_days }) => (
        <Stack maw={760}>
          <Panel title="All deliveries">
            <Group>
              <Status of={paused ? 'paused' : 'active'} />
              <Text flex="1 1 16rem">A pause holds every delivery, and spends none of its retries.</Text>
              <PauseSwitch isPaused={paused} />
            </Group>
          </Panel>
          <Panel title="Installation">
            <Facts
              rows={{
                Version: version,
                'Publish to': <Copyable text={`${ingest_url}/ingest/events`} name="ingest address" />,
                'The log keeps': counted(retention_days, 'day'),
                'Kafka keeps': counted(kafka_retention_days, 'day'),
                API: <Anchor href="/openapi.json">OpenAPI document</Anchor>,
              }}
            />
          </Panel>
        </Stack>
      )}
    </Loaded>
  </Page>
);
