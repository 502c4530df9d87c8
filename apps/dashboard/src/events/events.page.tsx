import { Alert, Code } from '@mantine/core';
import { useInstallation } from '../api/lookups.js';
import { useList } from '../api/queries.js';
import type { EventView } from '../api/types.js';
import { boundsOf, FilterBar, PeriodFilter, TextFilter, useFilters } from '../parts/filters.js';
import { LogFilters } from '../parts/log-filters.js';
import { Empty, Mono, Page, To } from '../parts/page.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { useSession } from '../session/session.js';
import { StoryLink } from './story-link.js';

const pageOf = ({ id }: EventView) => `/events/${id}`;

const COLUMNS: Column<EventView>[] = [
  { name: 'Type', cell: (event) => <To to={pageOf(event)}>{event.type}</To> },
  { name: 'Number or id', cell: (event) => <StoryLink about={event} /> },
  { name: 'Store', cell: (event) => event.store_id },
  { name: 'Account', cell: (event) => event.account_id },
  { name: 'Event', cell: (event) => <Mono>{event.id}</Mono> },
  { name: 'Created', right: true, cell: (event) => <Time at={event.created_at} /> },
];

export function EventsPage() {
  const filters = useFilters({
    q: '',
    entity_id: '',
    period: 'all',
    from: '',
    to: '',
    type: '',
    endpoint_id: '',
    store_id: '',
  });
  const { period, from, to, ...plain } = filters.values;
  const { since, until } = boundsOf({ period, from, to });
  const list = useList('/v1/events', { ...plain, order: 'desc', created_after: since, created_before: until });
  const installation = useInstallation().data;
  const isViewer = useSession().role === 'viewer';
  const isIndexing = list.pages.data?.pages[0]?.indexing;
  const empty = filters.isNarrowed ? (
    <Empty title="No events match">
      {plain.q && 'A value is found only whole, in any letter case. '}
      {plain.q && isViewer && 'Emails and surnames are masked for your role, so they find nothing. '}
      The log covers {installation?.retention_days} days.
    </Empty>
  ) : (
    <Empty title="No events yet">
      Connect a shop as a source, post to <Code>{installation?.ingest_url}/ingest/events</Code>, or run{' '}
      <Code>cartwire publish</Code>.
    </Empty>
  );
  return (
    <Page title="Events" lead="All that was accepted, newest first, whether or not an endpoint asked for it.">
      <FilterBar filters={filters}>
        <TextFilter label="Find" placeholder="Number, email, surname, SKU or id" w={230} {...filters.bind('q')} />
        {plain.entity_id && <TextFilter label="Entity id" {...filters.bind('entity_id')} />}
        <PeriodFilter bind={filters.bind} />
        <LogFilters bind={filters.bind} />
      </FilterBar>
      {isIndexing && <Alert py="xs">The newest events are still being indexed, and were not searched.</Alert>}
      <ListTable list={list} columns={COLUMNS} opens={pageOf} empty={empty} />
    </Page>
  );
}
