import { Badge, Select, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api, badInput } from '../api/client.js';
import { useEndpoints } from '../api/lookups.js';
import { useList } from '../api/queries.js';
import type { KeyView, NewKey, Role } from '../api/types.js';
import { EndpointLabel, nameOf } from '../endpoints/endpoint-name.js';
import { Dialog, IN_ROW, DialogButton, ShownOnce, type Closable } from '../parts/dialog.js';
import { Choice } from '../parts/inputs.js';
import { Empty, Mono, Page } from '../parts/page.js';
import { describeScope, ScopeFields, scopeOf, scopeValues } from '../parts/scope.js';
import { ListTable, type Column } from '../parts/table.js';
import { RelativeTime } from '../parts/time.js';
import { capitalised, secondsIn } from '../parts/words.js';

const ROLES: Record<Role | 'receiver', string> = {
  viewer: 'Viewer: reads, with personal data masked',
  operator: 'Operator: manages endpoints and deliveries',
  admin: 'Admin: also keys, stores, sources and erasure',
  publisher: 'Publisher: only publishes events',
  receiver: "Receiver: reads one endpoint's events",
};

const LIFETIMES = {
  '': 'Never',
  '1d': 'After a day',
  '30d': 'After 30 days',
  '90d': 'After 90 days',
  '365d': 'After a year',
};

function KeyDialog({ onClose }: Closable) {
  const endpoints = useEndpoints().map((endpoint) => ({ value: endpoint.id, label: nameOf(endpoint) }));
  const form = useForm({
    initialValues: {
      name: '',
      role: 'viewer' as keyof typeof ROLES,
      endpoint_id: null as string | null,
      lifetime: '',
      ...scopeValues(),
    },
  });
  const { name, role, endpoint_id, lifetime } = form.values;
  const submit = () => {
    if (role === 'receiver' && !endpoint_id) throw badInput('endpoint_id', 'must be chosen');
    const key: NewKey =
      role === 'receiver' ? { name, role: 'viewer', endpoint_id } : { name, role, ...scopeOf(form.values) };
    const expires_at = lifetime ? new Date(Date.now() + secondsIn(lifetime) * 1000).toISOString() : null;
    return api.post('/v1/keys', { body: { ...key, expires_at } });
  };
  return (
    <Dialog
      title="Make a key"
      action="Make key"
      size="lg"
      {...{ form, submit, onClose }}
      outcome={({ token }) => <ShownOnce name="key" text={token} />}
    >
      <TextInput
        label="Name"
        description="Who or what uses it. The record of changes shows this."
        required
        data-autofocus
        {...form.getInputProps('name')}
      />
      <Choice label="Role" labels={ROLES} {...form.getInputProps('role')} />
      <Choice label="Expires" labels={LIFETIMES} {...form.getInputProps('lifetime')} />
      {role === 'receiver' ? (
        <Select label="Endpoint" searchable data={endpoints} {...form.getInputProps('endpoint_id')} />
      ) : (
        <ScopeFields form={form} />
      )}
    </Dialog>
  );
}

const revoke = ({ id, name }: KeyView) => (
  <DialogButton label="Revoke" {...IN_ROW} color="red">
    {(onClose) => (
      <Dialog
        title={`Revoke ${name}?`}
        action="Revoke key"
        danger
        submit={() => api.delete('/v1/keys/{id}', { id })}
        onClose={onClose}
      >
        <Text>It stops working, and so do its sign-ins and portal links. This cannot be undone.</Text>
      </Dialog>
    )}
  </DialogButton>
);

const COLUMNS: Column<KeyView>[] = [
  { name: 'Name', share: 20, cell: (key) => key.name },
  { name: 'Role', cell: (key) => <Badge color="gray">{key.endpoint_id ? 'Receiver' : capitalised(key.role)}</Badge> },
  {
    name: 'Covers',
    share: 20,
    cell: (key) => (key.endpoint_id ? <EndpointLabel id={key.endpoint_id} url={null} /> : describeScope(key)),
  },
  { name: 'Ends in', cell: (key) => <Mono>…{key.token_hint}</Mono> },
  { name: 'Created', cell: (key) => <RelativeTime at={key.created_at} /> },
  { name: 'Last used', cell: (key) => (key.last_used_at ? <RelativeTime at={key.last_used_at} /> : 'Never') },
  { name: 'Expires', cell: (key) => (key.expires_at ? <RelativeTime at={key.expires_at} /> : 'Never') },
  { name: '', right: true, cell: revoke },
];

export const KeysPage = () => (
  <Page
    title="Keys"
    lead="For people to sign in with, and for programs to call the API or publish."
    actions={
      <DialogButton label="Make a key" variant="filled">
        {(onClose) => <KeyDialog onClose={onClose} />}
      </DialogButton>
    }
  >
    <ListTable
      list={useList('/v1/keys')}
      columns={COLUMNS}
      empty={
        <Empty title="No keys yet">Give each person and program their own, so that one can be revoked alone.</Empty>
      }
    />
  </Page>
);
