import { Code } from '@mantine/core';
import { useInstallation } from '../api/lookups.js';
import { useList } from '../api/queries.js';
import type { EventView } from '../api/types.js';
import { boundsOf, FilterBar, PeriodFilter, TextFilter, useFilters } from '../parts/filters.js';
import { LogFilters } from '../parts/log-filters.js';
import { Empty, Mono, Page, To } from '../parts/page.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';

const pageOf = ({ id }: EventView) => `/events/${id}`;

const COLUMNS: Column<EventView>[] = [
  { name: 'Type', cell: (event) => <To to={pageOf(event)}>{event.type}</To> },
  { name: 'Entity', cell: (event) => <Mono>{event.entity_id}</Mono> },
  { name: 'Store', cell: (event) => event.store_id },
  { name: 'Account', cell: (event) => event.account_id },
  { name: 'Event', cell: (event) => <Mono>{event.id}</Mono> },
  { name: 'Created', right: true, cell: (event) => <Time at={event.created_at} /> },
];

export function EventsPage() {
  const filters = useFilters({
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
  const list = useList<EventView>('/events', { ...plain, order: 'desc', created_after: since, created_before: until });
  const installation = useInstallation().data;
  const empty = filters.isNarrowed ? (
    <Empty title="No events match">
      An entity is found by its whole id, as the shop sent it; that may differ from the order number. The log covers{' '}
      {installation?.retention_days} days.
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
        <TextFilter label="Entity id" placeholder="Such as 1001" w={180} {...filters.bind('entity_id')} />
        <PeriodFilter bind={filters.bind} />
        <LogFilters bind={filters.bind} />
      </FilterBar>
      <ListTable list={list} columns={COLUMNS} opens={pageOf} empty={empty} />
    </Page>
  );
}
