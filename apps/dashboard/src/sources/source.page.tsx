import { Alert, Badge, Button, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Link, useNavigate, useParams } from 'react-router';
import { api, withQuery } from '../api/client.js';
import { useAction, useGet } from '../api/queries.js';
import type { SourceView } from '../api/types.js';
import { Copyable } from '../parts/copy.js';
import { Dialog, DialogButton } from '../parts/dialog.js';
import { Facts, Fault, Loaded, Page, Panel, Section, To } from '../parts/page.js';
import { Table, type Column } from '../parts/table.js';
import { RelativeTime } from '../parts/time.js';
import { digits, milliseconds, span } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { HealthBadge, Problems } from './health.js';
import { CREDENTIALS, PLATFORMS, sourceName, type CredentialType } from './platforms.js';
import { SourceUrl } from './source-url.js';
import { SOURCE_PAYLOADS, SourceDialog } from './source.dialog.js';
import { SyncDialog, Syncs } from './syncs.js';

type Outcome = keyof SourceView['activity'];

const OUTCOMES: Record<Outcome, string> = {
  pinged: 'Tests of the address',
  signed: 'Signed rightly',
  consumed: 'From an inbox',
  accepted: 'Accepted',
  dropped: 'Dropped',
  rejected: 'Rejected',
  failed_checks: 'Bad signatures',
  failed_loads: 'Failed loads',
  unbalanced: 'Orders that do not add up',
};

const ACTIVITY: Column<SourceView['activity'][Outcome] & { id: Outcome }>[] = [
  { name: 'Messages', cell: ({ id }) => OUTCOMES[id] },
  { name: 'Count', right: true, cell: ({ count }) => digits(count) },
  { name: 'Last', cell: ({ last_at }) => last_at && <RelativeTime at={last_at} /> },
  { name: 'Last reason', share: 60, cell: ({ last_reason }) => last_reason },
];

function Details({ source }: { source: SourceView }) {
  const activity = (Object.keys(OUTCOMES) as Outcome[]).map((id) => ({ id, ...source.activity[id] }));
  const storeMap = Object.entries(source.store_map).map(([view, store]) => `${view} → ${store ?? 'dropped'}`);
  return (
    <>
      <Problems health={source.health} />
      <Panel title="Settings">
        <Facts
          rows={{
            'The shop posts to': <SourceUrl source={source} />,
            'Inbox topic': source.inbox_topic && <Copyable text={source.inbox_topic} name="topic" />,
            Store: source.store_id,
            'Store map': storeMap.join(', '),
            Payload: SOURCE_PAYLOADS[source.payload],
            'Registered shop': source.platform === 'shopware' && (source.registered_shop_url ?? 'None yet'),
            'Shop URL': source.api_url,
            'Load URL': source.load_url,
            Credentials: source.credentials_type && CREDENTIALS[source.credentials_type as CredentialType].label,
            'Metadata keys': source.metadata_keys.join(', '),
            'Last checked': source.health.checked_at && <RelativeTime at={source.health.checked_at} />,
            'Sync every': source.sync_interval_seconds !== null && span(source.sync_interval_seconds),
          }}
        />
      </Panel>
      <Section
        title="Activity"
        actions={<To to={withQuery('/rejected', { source_id: source.id })}>Rejected records</To>}
      >
        <Table rows={activity} columns={ACTIVITY} />
      </Section>
      {source.can_sync && <Syncs source={source} />}
    </>
  );
}

function AdminActions({ source }: { source: SourceView }) {
  const navigate = useNavigate();
  const submit = () => api.delete('/v1/sources/{id}', { id: source.id });
  return (
    <>
      <Button variant="default" component={Link} to={withQuery('/sources/connect', { source: source.id })}>
        Connect
      </Button>
      <DialogButton label="Edit">{(onClose) => <SourceDialog source={source} onClose={onClose} />}</DialogButton>
      <DialogButton label="Delete">
        {(onClose) => (
          <Dialog
            title={`Delete ${sourceName(source)}?`}
            action="Delete source"
            danger
            {...{ submit, onClose }}
            onDone={() => void navigate('/sources')}
          >
            <Text>
              Cartwire removes the webhooks that it looks after, and refuses the shop's messages from now on. Messages
              that still wait for its API are dropped.
            </Text>
          </Dialog>
        )}
      </DialogButton>
    </>
  );
}

export function SourcePage() {
  const may = useRights();
  const id = useParams().id!;
  const query = useGet('/v1/sources/{id}', { id });
  const source = query.data;
  const test = useMutation({ mutationFn: () => api.post('/v1/sources/{id}/test', { id }) });
  const check = useAction(() => api.post('/v1/sources/{id}/check', { id }), 'The shop has been checked');
  const actions = source && may.operate && (
    <>
      {(source.api_url ?? source.load_url ?? source.registered_shop_url) && (
        <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
          Test connection
        </Button>
      )}
      {source.can_sync && (
        <Button variant="default" loading={check.isPending} onClick={() => check.mutate()}>
          Check now
        </Button>
      )}
      {source.can_sync && (
        <DialogButton label="Sync">{(onClose) => <SyncDialog source={source} onClose={onClose} />}</DialogButton>
      )}
      {may.administer && <AdminActions source={source} />}
    </>
  );
  return (
    <Page
      title={source ? sourceName(source) : 'Source'}
      parent={['Sources', '/sources']}
      badge={
        source && (
          <>
            <Badge color="gray">{PLATFORMS[source.platform].name}</Badge>
            <HealthBadge health={source.health} />
          </>
        )
      }
      actions={actions}
    >
      {test.data?.ok && (
        <Alert color="teal" py="xs">
          The shop answered in {milliseconds(test.data.latency_ms)}.
        </Alert>
      )}
      <Fault>{test.error?.message ?? test.data?.error}</Fault>
      <Loaded query={query}>{(source) => <Details source={source} />}</Loaded>
    </Page>
  );
}
