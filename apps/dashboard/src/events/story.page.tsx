import { Alert, Group, Stack, Text, Timeline } from '@mantine/core';
import { Navigate, useLocation, useSearchParams } from 'react-router';
import { useList } from '../api/queries.js';
import type { StoryEvent } from '../api/types.js';
import { Loaded, Page, To } from '../parts/page.js';
import { More } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { capitalised, counted } from '../parts/words.js';
import { DeliveryCard } from './event-deliveries.js';
import { summaryOf } from './event-summary.js';

const EVENTS_AT_ONCE = 100;

/** Events of one instant keep the order in which they were logged. */
const inOrder = (newestFirst: StoryEvent[]) =>
  newestFirst.toReversed().sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));

const StoryEntry = ({ event }: { event: StoryEvent }) => (
  <Stack component="section" aria-label={`${event.type} ${event.id}`} gap="xs">
    <Group justify="space-between" gap="xs">
      <Text fw={600} lh={1}>
        <To to={`/events/${event.id}`}>{event.type}</To>
      </Text>
      <Text size="xs" c="dimmed" lh={1}>
        <Time at={event.created_at} />
      </Text>
    </Group>
    <Text c="dimmed">{event.erased_at ? 'Its data was erased.' : summaryOf(event.data)}</Text>
    {event.deliveries.map((delivery) => (
      <DeliveryCard key={delivery.id} delivery={delivery} startsOpen={false} isErased={Boolean(event.erased_at)} />
    ))}
    {event.deliveries.length === 0 && <Text c="dimmed">No endpoint matched it.</Text>}
  </Stack>
);

/** The event by which a story is named: one of its order, if it has any. */
const headOf = (events: StoryEvent[]): StoryEvent | undefined =>
  events.find(({ order_number }) => order_number) ?? events.find(({ type }) => type.startsWith('order.')) ?? events[0];

function Story({ id }: { id: string }) {
  const list = useList('/v1/events/{id}/story', { id, limit: EVENTS_AT_ONCE });
  const events = inOrder(list.rows);
  const head = headOf(events);
  const shown = `${counted(events.length, 'event')}${list.pages.hasNextPage ? ' of more' : ''}`;
  return (
    <Page
      title={head ? `${capitalised(head.type.replace(/\..*/, ''))} ${head.order_number ?? head.entity_id}` : 'Story'}
      parent={['Events', '/events']}
      lead={head && `Id ${head.entity_id} in ${head.store_id}: ${shown}, oldest first.`}
    >
      {list.pages.data?.pages[0]?.partial && (
        <Alert color="yellow" py="xs">
          The search stopped early, so events that only name this order may be missing.
        </Alert>
      )}
      <More list={list} />
      <Loaded query={list.pages}>
        {() => (
          <Timeline bulletSize={12} lineWidth={2} maw="56rem">
            {events.map((event) => (
              <Timeline.Item key={event.id + event.accepted_at}>
                <StoryEntry event={event} />
              </Timeline.Item>
            ))}
          </Timeline>
        )}
      </Loaded>
    </Page>
  );
}

/** All that happened to one order, product or customer, and what each receiver made of it. */
export function StoryPage() {
  const id = useSearchParams()[0].get('event_id');
  // Earlier links named a store, a type and an entity, which are filters of the events.
  const { search } = useLocation();
  return id ? <Story id={id} /> : <Navigate replace to={{ pathname: '/events', search }} />;
}
