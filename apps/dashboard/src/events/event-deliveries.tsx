import { Box, Group, Paper, Text, UnstyledButton } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useState } from 'react';
import { useSearchParams } from 'react-router';
import { useGet, useList } from '../api/queries.js';
import type { DeliveryView, EventDetail } from '../api/types.js';
import { Discard, Redeliver } from '../deliveries/delivery-actions.js';
import { DeliveryTimeline } from '../deliveries/delivery-timeline.js';
import { EndpointLabel } from '../endpoints/endpoint-name.js';
import { Copyable } from '../parts/copy.js';
import { Empty, Loaded, Section, To } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { More } from '../parts/table.js';
import { counted } from '../parts/words.js';

const OPEN_AT_FIRST = 3;
const REFRESH_MS = 2000;

function DeliveryDetails({ id }: { id: string }) {
  const query = useGet('/v1/deliveries/{id}', { id }, { every: () => REFRESH_MS });
  return (
    <Box p="md" pb="xs" style={{ borderTop: '1px solid var(--hairline)' }}>
      <Loaded query={query}>
        {(delivery) => (
          <>
            <DeliveryTimeline delivery={delivery} />
            <Group justify="space-between" c="dimmed" gap="xs">
              <Copyable text={id} name="delivery id" />
              {delivery.endpoint_url && <To to={`/endpoints/${delivery.endpoint_id}`}>Open endpoint</To>}
            </Group>
          </>
        )}
      </Loaded>
    </Box>
  );
}

export function DeliveryCard(props: { delivery: DeliveryView; startsOpen: boolean; isErased: boolean }) {
  const { delivery } = props;
  const [isOpen, setOpen] = useState(props.startsOpen);
  const Chevron = isOpen ? IconChevronDown : IconChevronRight;
  return (
    <Paper component="article" aria-label={delivery.id}>
      <Group gap="xs" px="sm" py="xs" mih={50}>
        <UnstyledButton flex="1 1 16rem" miw={0} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Group gap="xs" wrap="nowrap">
            <Chevron size={16} style={{ flex: 'none' }} />
            <Status of={delivery.status} />
            <Text fw={600} truncate>
              <EndpointLabel id={delivery.endpoint_id} url={delivery.endpoint_url} />
            </Text>
            <Text c="dimmed" flex="none">
              {counted(delivery.attempt_count, 'attempt')}
            </Text>
          </Group>
        </UnstyledButton>
        <Discard delivery={delivery} size="xs" />
        {!props.isErased && <Redeliver delivery={delivery} size="xs" />}
      </Group>
      {isOpen && <DeliveryDetails id={delivery.id} />}
    </Paper>
  );
}

export function EventDeliveries({ event }: { event: EventDetail }) {
  const chosen = useSearchParams()[0].get('delivery');
  const list = useList('/v1/deliveries', { event_id: event.id }, REFRESH_MS);
  const rows = list.rows.toSorted((a, b) => Number(b.id === chosen) - Number(a.id === chosen));
  return (
    <Section title="Deliveries">
      <Loaded query={list.pages}>
        {() =>
          rows.length === 0 ? (
            <Empty title="No deliveries">
              No endpoint matched this event, or its first attempt is still under way.
            </Empty>
          ) : (
            rows.map((delivery, index) => (
              <DeliveryCard
                key={delivery.id + delivery.accepted_at}
                delivery={delivery}
                startsOpen={chosen ? delivery.id === chosen : index < OPEN_AT_FIRST}
                isErased={Boolean(event.erased_at)}
              />
            ))
          )
        }
      </Loaded>
      <More list={list} />
    </Section>
  );
}
