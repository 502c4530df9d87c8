import { Button } from '@mantine/core';
import { Link } from 'react-router';
import { useGet, useList } from '../api/queries.js';
import type { EndpointView } from '../api/types.js';
import { NoEndpoints } from '../overview/overview.page.js';
import { ChoiceFilter, FilterBar, TextFilter, useFilters } from '../parts/filters.js';
import { Empty, Page } from '../parts/page.js';
import { describeScope } from '../parts/scope.js';
import { Status } from '../parts/status.js';
import { ListTable } from '../parts/table.js';
import { digits } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { EndpointName, healthOf } from './endpoint-name.js';
import { describeTypes } from './endpoint-settings.js';

export function EndpointsPage() {
  const filters = useFilters({ search: '', status: '' });
  const list = useList('/v1/endpoints', filters.values);
  const overview = useGet('/v1/overview', { limit: 1000 }).data;
  const health = new Map(overview?.endpoints.map((endpoint) => [endpoint.id, endpoint]));
  const stateOf = ({ id, status }: EndpointView) =>
    health.has(id) ? healthOf({ ...health.get(id)!, status }) : status;
  const add = (
    <Button component={Link} to="/endpoints/new">
      Add endpoint
    </Button>
  );
  return (
    <Page title="Endpoints" lead="The addresses that get webhooks." actions={useRights().deliver && add}>
      <FilterBar filters={filters}>
        <TextFilter label="Name or URL" w={260} {...filters.bind('search')} />
        <ChoiceFilter
          label="Status"
          optional
          labels={{ active: 'Active', paused: 'Paused', disabled: 'Disabled' }}
          {...filters.bind('status')}
        />
      </FilterBar>
      <ListTable
        list={list}
        opens={({ id }) => `/endpoints/${id}`}
        columns={[
          { name: 'Endpoint', share: 44, cell: (row) => <EndpointName endpoint={row} /> },
          { name: 'Health', cell: (row) => <Status of={stateOf(row)} /> },
          { name: 'Events', share: 22, cell: describeTypes },
          { name: 'Stores', share: 16, cell: describeScope },
          { name: 'Held', right: true, cell: ({ id }) => digits(health.get(id)?.backlog_size ?? 0) },
          { name: 'Failed', right: true, cell: ({ id }) => digits(health.get(id)?.dlq_size ?? 0) },
        ]}
        empty={filters.isNarrowed ? <Empty title="No endpoints match" /> : <NoEndpoints />}
      />
    </Page>
  );
}
