import { Button, Checkbox, Group, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api } from '../api/client.js';
import { serverNow } from '../api/clock.js';
import { useAction, useList } from '../api/queries.js';
import type { SourceView, SyncView } from '../api/types.js';
import { Dialog, IN_ROW, type Closable } from '../parts/dialog.js';
import { TimeField } from '../parts/filters.js';
import { Empty, Section } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { digits, UNIT_SECONDS } from '../parts/words.js';
import { useRights } from '../session/session.js';

const KINDS: Record<SyncView['kinds'][number], string> = {
  order: 'Orders',
  product: 'Products',
  customer: 'Customers',
};

export function SyncDialog({ source, onClose }: Closable & { source: SourceView }) {
  const [since, setSince] = useState(() => new Date(serverNow() - UNIT_SECONDS.d * 1000).toISOString());
  const form = useForm({ initialValues: { kinds: Object.keys(KINDS) as SyncView['kinds'] } });
  const submit = () => api.post('/v1/sources/{id}/syncs', { id: source.id, body: { since, ...form.values } });
  return (
    <Dialog title="Sync with the shop" action="Start sync" {...{ form, submit, onClose }}>
      <Text>Pages through the shop and publishes what the log lacks. Endpoints get those events like any other.</Text>
      <TimeField label="Changed since" required value={since} onChange={setSince} />
      <Checkbox.Group label="What to check" {...form.getInputProps('kinds')}>
        <Group mt={6}>
          {Object.entries(KINDS).map(([kind, label]) => (
            <Checkbox key={kind} value={kind} label={label} />
          ))}
        </Group>
      </Checkbox.Group>
    </Dialog>
  );
}

function StopSync({ sync: { id, source_id, status } }: { sync: SyncView }) {
  const stop = useAction(
    () => api.post('/v1/sources/{id}/syncs/{sync_id}/cancel', { id: source_id, sync_id: id }),
    'It stops after this page.',
  );
  if (!useRights().operate || status !== 'running') return null;
  return (
    <Button {...IN_ROW} onClick={() => stop.mutate()}>
      Stop
    </Button>
  );
}

const noteOn = ({ status, kind, remaining, error, scheduled, stalled_reason }: SyncView) =>
  status === 'running' && kind
    ? KINDS[kind] +
      (remaining === null ? '' : `: ${digits(remaining)} to go`) +
      (stalled_reason ? `. ${stalled_reason}` : '')
    : (error ?? (scheduled ? 'On schedule' : ''));

const COLUMNS: Column<SyncView>[] = [
  { name: 'Status', cell: (sync) => <Status of={sync.stalled_reason ? 'stalled' : sync.status} /> },
  { name: 'Started', cell: (sync) => <Time at={sync.started_at} /> },
  { name: 'Changed since', cell: (sync) => <Time at={sync.since} /> },
  { name: 'Checked', right: true, cell: (sync) => digits(sync.checked) },
  { name: 'Published', right: true, cell: (sync) => digits(sync.published) },
  { name: 'Skipped', right: true, cell: (sync) => digits(sync.skipped) },
  { name: 'Note', share: 40, wraps: true, cell: noteOn },
  { name: '', right: true, cell: (sync) => <StopSync sync={sync} /> },
];

export const Syncs = ({ source }: { source: SourceView }) => (
  <Section title="Syncs">
    <ListTable
      list={useList('/v1/sources/{id}/syncs', { id: source.id, limit: 10 }, 2000)}
      columns={COLUMNS}
      empty={
        <Empty title="No sync yet">
          A sync finds what the shop never sent, and is also the way to load it at first.
        </Empty>
      }
    />
  </Section>
);
