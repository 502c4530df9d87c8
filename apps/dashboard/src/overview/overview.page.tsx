import { Button, Group, Text } from '@mantine/core';
import { Link } from 'react-router';
import { withQuery } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { HealthView, OverviewView, SharedHealthView } from '../api/types.js';
import { EndpointName, healthOf } from '../endpoints/endpoint-name.js';
import { Empty, Loaded, Mono, Page, Section, To } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Table, type Column } from '../parts/table.js';
import { RelativeTime } from '../parts/time.js';
import { counted, digits } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { UnhealthySources } from '../sources/health.js';
import { Warnings } from './warnings.js';
import { Traffic, TrafficPeriod } from './traffic.js';

const SHOWN = 10;

const FIGURES: Column<SharedHealthView>[] = [
  { name: 'Health', cell: (row) => <Status of={healthOf(row)} /> },
  { name: 'Failing since', cell: (row) => row.failing_since && <RelativeTime at={row.failing_since} /> },
  { name: 'Delivered, 1 h', right: true, cell: (row) => digits(row.succeeded_last_hour) },
  { name: 'Errors, 1 h', right: true, cell: (row) => digits(row.failed_last_hour) },
  { name: 'Retrying', right: true, cell: (row) => digits(row.retrying) },
  { name: 'Held', right: true, cell: (row) => digits(row.backlog_size) },
  { name: 'Failed', right: true, cell: (row) => digits(row.dlq_size) },
];

const COLUMNS: Column<HealthView>[] = [
  { name: 'Endpoint', share: 45, cell: (row) => <EndpointName endpoint={row} /> },
  ...FIGURES,
];

const deliveriesTo = ({ id }: SharedHealthView) => withQuery('/deliveries', { endpoint_id: id, status: 'all' });

const SHARED_COLUMNS: Column<SharedHealthView>[] = [
  {
    name: 'Endpoint',
    share: 45,
    cell: (row) => (
      <To to={deliveriesTo(row)}>
        <Mono>{row.id}</Mono>
      </To>
    ),
  },
  ...FIGURES,
];

const useOverview = () => useGet('/v1/overview', { limit: SHOWN });

export function NoEndpoints() {
  const may = useRights();
  const shared = useOverview().data?.shared_endpoints;
  if (!shared) return null;
  if (shared.length > 0)
    return (
      <Empty title="No endpoints of your own">
        Your events go to {shared.length < SHOWN ? counted(shared.length, 'endpoint') : 'endpoints'} that other stores
        use too. The <To to="/">overview</To> shows how they fare.
      </Empty>
    );
  const actions = may.deliver && (
    <Group gap="xs">
      {may.administer && (
        <Button component={Link} to="/sources/connect">
          Connect a shop
        </Button>
      )}
      <Button component={Link} to="/endpoints/new" variant={may.administer ? 'default' : 'filled'}>
        Add your first endpoint
      </Button>
    </Group>
  );
  return (
    <Empty title="No endpoints yet" actions={actions}>
      An endpoint is an address of your ERP, CRM or shipping service. It gets a signed webhook for each event that it
      asks for.
    </Empty>
  );
}

function Endpoints({ overview }: { overview: OverviewView }) {
  const { endpoints, endpoint_count, shared_endpoints } = overview;
  if (endpoint_count + shared_endpoints.length === 0) return <NoEndpoints />;
  return (
    <>
      <Traffic sizes={overview} />
      {endpoint_count > 0 && (
        <Section title="Endpoints, worst first" actions={<To to="/endpoints">All {digits(endpoint_count)}</To>}>
          <Table rows={endpoints} columns={COLUMNS} opens={({ id }) => `/endpoints/${id}`} />
        </Section>
      )}
      {shared_endpoints.length > 0 && (
        <Section title="Endpoints shared with other stores">
          <Text c="dimmed">The counts are of your events. Their settings need a key that covers all their stores.</Text>
          <Table rows={shared_endpoints} columns={SHARED_COLUMNS} opens={deliveriesTo} />
        </Section>
      )}
    </>
  );
}

export const OverviewPage = () => (
  <Page title="Overview" actions={<TrafficPeriod />}>
    <Loaded query={useOverview()}>
      {(overview) => (
        <>
          <Warnings overview={overview} />
          <UnhealthySources sources={overview.sources} />
          <Endpoints overview={overview} />
        </>
      )}
    </Loaded>
  </Page>
);
