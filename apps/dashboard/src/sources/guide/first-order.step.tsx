import { Alert, Group, Loader, Stack, Text } from '@mantine/core';
import { useGet } from '../../api/queries.js';
import type { SourceView } from '../../api/types.js';
import { Facts, To } from '../../parts/page.js';
import { Status } from '../../parts/status.js';
import { Time } from '../../parts/time.js';
import { counted } from '../../parts/words.js';
import { Problems } from '../health.js';

const every = () => 1000;

/** The source's newest `order.placed`, and its delivery to the endpoint. */
export function useFirstOrder(source: SourceView | undefined, endpointId: string) {
  const wanted = { type: 'order.placed', source_id: source?.id, created_after: source?.created_at };
  const enabled = source !== undefined && endpointId !== '';
  const event = useGet('/v1/events', { ...wanted, order: 'desc', limit: 1 }, { enabled, every }).data?.data[0];
  const delivery = useGet(
    '/v1/deliveries',
    { event_id: event?.id, endpoint_id: endpointId },
    { enabled: event !== undefined, every },
  ).data?.data[0];
  return { event, delivery };
}

type Props = ReturnType<typeof useFirstOrder> & { source: SourceView };

export function FirstOrderStep({ source, event, delivery }: Props) {
  const { signed, rejected } = source.activity;
  if (!event)
    return (
      <Stack>
        <Group gap="sm">
          <Loader size="xs" />
          <Text>Place an order in the shop, and it shows here.</Text>
        </Group>
        <Text c="dimmed">
          {counted(signed.count, 'message')} from the shop so far. A shop sends them from its scheduled jobs, which can
          take a minute.
          {rejected.count > 0 && ` The last one that was rejected: ${rejected.last_reason}`}
        </Text>
        <Problems health={source.health} />
      </Stack>
    );
  const answer = delivery?.status_code ? `It answered ${delivery.status_code}.` : delivery?.error;
  return (
    <Stack>
      <Facts
        rows={{
          Event: <To to={`/events/${event.id}`}>{event.type}</To>,
          Order: event.entity_id,
          Placed: <Time at={event.created_at} />,
          'Your receiver': delivery ? (
            <Group gap="xs">
              <Status of={delivery.status} />
              {answer}
            </Group>
          ) : (
            "No delivery yet. If none comes, the event's page says why."
          ),
        }}
      />
      {delivery?.status === 'delivered' && (
        <Alert color="teal" py="xs">
          Your receiver has its first order. <To to={`/sources/${source.id}`}>The source's page</To> shows the shop's
          health from now on, and its Sync button sends older orders, products and customers.
        </Alert>
      )}
    </Stack>
  );
}
