import { Group, Stack, Text, Timeline } from '@mantine/core';
import { useEffect } from 'react';
import { Navigate, useSearchParams } from 'react-router';
import { useList } from '../api/queries.js';
import type { DeliveryView, EventView } from '../api/types.js';
import { Empty, Fault, Loaded, Page, To } from '../parts/page.js';
import { More } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { capitalised, counted } from '../parts/words.js';
import { DeliveryCard } from './event-deliveries.js';
import { summaryOf } from './event-summary.js';

const EVENTS_AT_ONCE = 100;

/** Events of one instant keep the order in which they were logged. */
const inOrder = (newestFirst: EventView[]) =>
  newestFirst.toReversed().sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));

interface ChapterProps {
  event: EventView;
  deliveries: DeliveryView[];
  /** Whether it would be among `deliveries` if the event had a further one. */
  isWhole: boolean;
}

const Chapter = ({ event, deliveries, isWhole }: ChapterProps) => (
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
    {deliveries.map((delivery) => (
      <DeliveryCard key={delivery.id} delivery={delivery} startsOpen={false} isErased={Boolean(event.erased_at)} />
    ))}
    {isWhole && deliveries.length === 0 && <Text c="dimmed">No endpoint matched it.</Text>}
  </Stack>
);

function Story({ filter }: { filter: Record<'store_id' | 'type' | 'entity_id', string> }) {
  const events = useList('/v1/events', { ...filter, order: 'desc', limit: EVENTS_AT_ONCE });
  const deliveries = useList('/v1/deliveries', { ...filter, limit: 1000 });
  // Both lists are newest first, so deliveries are read on until they have passed the oldest event that is shown.
  const { hasNextPage, isFetching, isError, isSuccess, fetchNextPage } = deliveries.pages;
  const oldest = events.rows.at(-1)?.accepted_at;
  const isShort = hasNextPage && oldest !== undefined && deliveries.rows.at(-1)!.accepted_at >= oldest;
  useEffect(() => {
    if (isShort && !isFetching && !isError) void fetchNextPage();
  }, [isShort, isFetching, isError, fetchNextPage]);

  const kind = capitalised(filter.type.replace(/\..*/, ''));
  const number = events.rows.find(({ order_number }) => order_number)?.order_number;
  const shown = `${counted(events.rows.length, 'event')}${events.pages.hasNextPage ? ' of more' : ''}`;
  return (
    <Page
      title={`${kind} ${number ?? filter.entity_id}`}
      parent={['Events', '/events']}
      lead={events.rows.length > 0 && `Id ${filter.entity_id} in ${filter.store_id}: ${shown}, oldest first.`}
    >
      <Fault>{deliveries.pages.error?.message}</Fault>
      <More list={events} />
      <Loaded query={events.pages}>
        {() =>
          events.rows.length === 0 ? (
            <Empty title="No events">The log has none of this entity.</Empty>
          ) : (
            <Timeline bulletSize={12} lineWidth={2} maw="56rem">
              {inOrder(events.rows).map((event) => (
                <Timeline.Item key={event.id + event.accepted_at}>
                  <Chapter
                    event={event}
                    deliveries={deliveries.rows.filter(
                      ({ event_id, accepted_at }) => event_id === event.id && accepted_at === event.accepted_at,
                    )}
                    isWhole={isSuccess && !isShort}
                  />
                </Timeline.Item>
              ))}
            </Timeline>
          )
        }
      </Loaded>
    </Page>
  );
}

/** All that happened to one order, product or customer, and what each receiver made of it. */
export function StoryPage() {
  const { store_id, type, entity_id } = Object.fromEntries(useSearchParams()[0]);
  if (!store_id || !type || !entity_id) return <Navigate replace to="/events" />;
  return <Story filter={{ store_id, type, entity_id }} />;
}
