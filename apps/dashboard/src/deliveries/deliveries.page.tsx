import { Alert, Anchor, Tabs, Text } from '@mantine/core';
import { useList } from '../api/queries.js';
import type { DeliveryStatus } from '../api/types.js';
import { CurrentJobs } from '../jobs/job-progress.js';
import { boundsOf, FilterBar, PeriodFilter, TextFilter, useFilters } from '../parts/filters.js';
import { LogFilters } from '../parts/log-filters.js';
import { Empty, Page } from '../parts/page.js';
import { useSelection } from '../parts/selection.js';
import { ListTable } from '../parts/table.js';
import { capitalised } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { BulkAction } from './bulk-actions.js';
import { describeCount, useFailedOutside } from './counts.js';
import { DELIVERY_COLUMNS } from './delivery-columns.js';
import { deliveryLink } from './delivery-link.js';

const MEANINGS: Record<DeliveryStatus | 'all', string> = {
  failed: 'A delivery fails when its retries are used up, or when the receiver refuses it.',
  retrying: 'A delivery is retrying between an attempt that failed and the next one.',
  held: 'A delivery is held while its endpoint is paused, disabled or behind.',
  pending: 'A delivery is pending until its first attempt ends.',
  delivered: 'A delivery is delivered once the receiver answers with 2xx.',
  cancelled: 'A delivery is cancelled when it is discarded, or when its endpoint is deleted.',
  all: 'An event gets one delivery for each endpoint that it matches.',
};

const DEFAULTS = {
  status: 'failed',
  period: '24h',
  from: '',
  to: '',
  type: '',
  endpoint_id: '',
  store_id: '',
  status_code: '',
};

export function DeliveriesPage() {
  const may = useRights();
  const filters = useFilters(DEFAULTS);
  const { status, period, from, to, status_code, ...plain } = filters.values;
  const { since, until } = boundsOf({ period, from, to });
  const filter = {
    ...plain,
    status: status === 'all' ? undefined : status,
    status_code: status_code.toLowerCase() === 'none' ? 0 : status_code,
    // A delivery fails up to a day after its event, and a recent failure is what the reader looks for.
    ...(status === 'failed' ? { failed_since: since, failed_until: until } : { since, until }),
  };
  const list = useList('/v1/deliveries', filter, 3000);
  const selection = useSelection(list.rows, filter);
  const outside = useFailedOutside(filter);
  const bulk = { filter, selection, disabled: selection.rows.length === 0 };
  return (
    <Page
      title="Deliveries"
      actions={
        may.deliver && (['discard', 'replay'] as const).map((kind) => <BulkAction key={kind} kind={kind} {...bulk} />)
      }
    >
      <Tabs value={status} onChange={(tab) => filters.bind('status').onChange(tab ?? '')}>
        <Tabs.List aria-label="Status">
          {Object.keys(MEANINGS).map((tab) => (
            <Tabs.Tab key={tab} value={tab} aria-controls={undefined}>
              {capitalised(tab)}
            </Tabs.Tab>
          ))}
        </Tabs.List>
      </Tabs>
      <FilterBar filters={filters}>
        <PeriodFilter bind={filters.bind} />
        <LogFilters bind={filters.bind} />
        <TextFilter
          label="Status code"
          w={110}
          suggestions={['none', '400', '401', '404', '422', '429', '500', '502', '503']}
          {...filters.bind('status_code')}
        />
      </FilterBar>
      {period !== 'all' && (
        <Text size="xs" c="dimmed" mt={-8}>
          The period is of when {status === 'failed' ? 'each failed' : 'their events were accepted'}.
        </Text>
      )}
      {outside.count > 0 && (
        <Alert color="yellow" py="xs" role="note">
          {capitalised(describeCount(outside))} failed outside this period.{' '}
          <Anchor component="button" inherit onClick={() => filters.bind('period').onChange('all')}>
            Show all time
          </Anchor>
        </Alert>
      )}
      <CurrentJobs kinds={['replay', 'discard']} />
      <ListTable
        list={list}
        columns={DELIVERY_COLUMNS}
        opens={deliveryLink}
        selection={may.deliver && selection}
        empty={
          <Empty title={filters.isNarrowed ? 'No deliveries match' : 'No failed deliveries in the last 24 hours'}>
            {MEANINGS[status as DeliveryStatus]}
          </Empty>
        }
      />
    </Page>
  );
}
