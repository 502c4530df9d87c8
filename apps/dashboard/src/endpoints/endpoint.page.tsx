import { Alert, Button, Text } from '@mantine/core';
import { Link, useNavigate, useParams } from 'react-router';
import { api, withQuery } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { EndpointView } from '../api/types.js';
import { DELIVERY_COLUMNS } from '../deliveries/delivery-columns.js';
import { deliveryLink } from '../deliveries/delivery-link.js';
import { CurrentJobs } from '../jobs/job-progress.js';
import { Traffic, TrafficPeriod } from '../overview/traffic.js';
import { Dialog, DialogButton } from '../parts/dialog.js';
import { unlessChanged } from '../parts/edits.js';
import { Empty, Loaded, Mono, Page, Section, To } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { SwitchButton } from '../parts/switch-button.js';
import { Table } from '../parts/table.js';
import { useRights } from '../session/session.js';
import { BackfillDialog } from './backfill.dialog.js';
import { healthOf, nameOf, whyDisabled } from './endpoint-name.js';
import { EndpointSettings } from './endpoint-settings.js';
import { RotateDialog } from './secret.js';
import { TestDialog } from './test.dialog.js';

const SWITCHES = {
  active: { label: 'Pause', status: 'paused', done: 'Paused. Its events are held.' },
  paused: { label: 'Resume', status: 'active', done: 'Resumed. Held events are on their way.' },
  disabled: { label: 'Enable', status: 'active', done: 'Enabled. Held events are on their way.' },
} as const;

function Actions({ endpoint }: { endpoint: EndpointView }) {
  const navigate = useNavigate();
  const { id } = endpoint;
  const { label, status, done } = SWITCHES[endpoint.status];
  const act = () => api.patch('/v1/endpoints/{id}', { id, body: unlessChanged({ status }, endpoint) });
  return (
    <>
      <DialogButton label="Send test">{(onClose) => <TestDialog endpoint={endpoint} onClose={onClose} />}</DialogButton>
      <DialogButton label="Send past events">
        {(onClose) => <BackfillDialog endpoint={endpoint} onClose={onClose} />}
      </DialogButton>
      <SwitchButton variant={status === 'active' ? 'filled' : 'default'} {...{ act, done }}>
        {label}
      </SwitchButton>
      <Button variant="default" component={Link} to={`/endpoints/${id}/edit`}>
        Edit
      </Button>
      <DialogButton label="Rotate secret">
        {(onClose) => <RotateDialog endpoint={endpoint} onClose={onClose} />}
      </DialogButton>
      <DialogButton label="Delete">
        {(onClose) => (
          <Dialog
            title={`Delete ${nameOf(endpoint)}?`}
            action="Delete endpoint"
            danger
            submit={() => api.delete('/v1/endpoints/{id}', { id })}
            onDone={() => void navigate('/endpoints')}
            onClose={onClose}
          >
            <Text>
              Its waiting and failed deliveries are cancelled, and this cannot be undone. A pause keeps them instead.
            </Text>
          </Dialog>
        )}
      </DialogButton>
    </>
  );
}

function RecentDeliveries({ id }: { id: string }) {
  const query = useGet('/v1/deliveries', { endpoint_id: id, limit: 10 });
  const all = withQuery('/deliveries', { endpoint_id: id, status: 'all', period: 'all' });
  const columns = DELIVERY_COLUMNS.filter(({ name }) => name !== 'Endpoint');
  return (
    <Section title="Recent deliveries" actions={<To to={all}>All deliveries</To>}>
      <Loaded query={query}>
        {({ data }) =>
          data.length > 0 ? (
            <Table rows={data} columns={columns} opens={deliveryLink} />
          ) : (
            <Empty title="Nothing sent yet">
              It gets the events that are accepted from now on, and past ones if you ask. A test shows that it answers.
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

export function EndpointPage() {
  const id = useParams().id!;
  const query = useGet('/v1/endpoints/{id}', { id });
  const overview = useGet('/v1/overview', { endpoint_id: id }).data;
  const [endpoint, health] = [query.data, overview?.endpoints[0]];
  const may = useRights();
  return (
    <Page
      title={endpoint ? nameOf(endpoint) : 'Endpoint'}
      parent={['Endpoints', '/endpoints']}
      lead={<Mono>{endpoint?.url}</Mono>}
      badge={endpoint && health && <Status of={healthOf({ ...health, status: endpoint.status })} />}
      actions={endpoint && may.deliver && <Actions endpoint={endpoint} />}
    >
      <Loaded query={query}>
        {(endpoint) => (
          <>
            {endpoint.status === 'disabled' && (
              <Alert color="red" py="xs">
                <b>This endpoint is disabled:</b> {whyDisabled(endpoint)}. Its events are held, and sent once it is
                enabled.
              </Alert>
            )}
            <CurrentJobs kinds={['backfill']} endpointId={id} />
            <EndpointSettings endpoint={endpoint} />
            <Section title="Traffic" actions={<TrafficPeriod />}>
              <Traffic sizes={overview} endpointId={id} />
            </Section>
            <RecentDeliveries id={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
