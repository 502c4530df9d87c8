import { Text } from '@mantine/core';
import { useLocation, useParams } from 'react-router';
import { api, path } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { RejectedDetail } from '../api/types.js';
import { CodeView } from '../parts/code-view.js';
import { Dialog, DialogButton } from '../parts/dialog.js';
import { Facts, Fault, Loaded, Mono, Page, Panel, To } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Time } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { ResubmitDialog, stateOf } from './resubmit.dialog.js';

function RecordDetails({ record }: { record: RejectedDetail }) {
  const { origin, source_id, value, resubmitted_at, dismissed_at, successor_id } = record;
  const headers = Object.entries(record.headers).map((header) => header.join(': '));
  return (
    <>
      <Panel title="Why it was rejected">
        <Facts
          rows={{
            Reason: record.reason,
            Code: <Mono>{record.code}</Mono>,
            Store: record.store_id,
            Source: source_id && <To to={`/sources/${source_id}`}>{source_id}</To>,
            From: origin ? `${origin.topic}, partition ${origin.partition}, offset ${origin.offset}` : 'HTTP',
            Size: counted(record.bytes, 'byte') + (record.truncated ? ', of which only the start is kept' : ''),
            Rejected: <Time at={record.rejected_at} />,
            Resubmitted: resubmitted_at && <Time at={resubmitted_at} />,
            'Rejected again': successor_id && <To to={path`/rejected/${successor_id}`}>{successor_id}</To>,
            Dismissed: dismissed_at && <Time at={dismissed_at} />,
          }}
        />
      </Panel>
      <Panel title="Record">
        {headers.length > 0 && <CodeView label="Headers" text={headers.join('\n')} />}
        {record.status === 'erased' || value === null ? (
          <Text c="dimmed">
            {record.status === 'erased' ? 'It was erased.' : 'It may hold personal data, so viewers do not see it.'}
          </Text>
        ) : (
          <CodeView label="Value" text={value} />
        )}
      </Panel>
    </>
  );
}

function Actions({ record }: { record: RejectedDetail }) {
  const dismiss = () => api.post('/v1/rejected/{id}/dismiss', { id: record.id });
  // The buttons stay while they are disabled, so that a refresh does not take an open dialog away.
  return (
    <>
      <DialogButton label="Dismiss" disabled={record.status !== 'open'}>
        {(onClose) => (
          <Dialog title="Dismiss this record?" action="Dismiss" danger submit={dismiss} onClose={onClose}>
            <Text>It never becomes an event. It can still be read, but not resubmitted.</Text>
          </Dialog>
        )}
      </DialogButton>
      <DialogButton label="Resubmit" variant="filled" disabled={!record.resubmittable}>
        {(onClose) => <ResubmitDialog record={record} onClose={onClose} />}
      </DialogButton>
    </>
  );
}

export function RejectedRecordPage() {
  const query = useGet('/v1/rejected/{id}', { id: useParams().id! });
  const record = query.data;
  const arrival = useLocation().state as { rejectedAgain?: true } | null;
  return (
    <Page
      title="Rejected record"
      parent={['Rejected', '/rejected']}
      badge={record && <Status of={stateOf(record)} />}
      actions={useRights().operate && record && <Actions record={record} />}
    >
      {arrival?.rejectedAgain && record?.status === 'open' && (
        <Fault>{`It was rejected again: ${record.reason}`}</Fault>
      )}
      <Loaded query={query}>{(record) => <RecordDetails record={record} />}</Loaded>
    </Page>
  );
}
