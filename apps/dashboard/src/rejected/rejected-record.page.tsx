import { Text } from '@mantine/core';
import { useParams } from 'react-router';
import { path } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { RejectedDetail } from '../api/types.js';
import { CodeView } from '../parts/code-view.js';
import { Opener } from '../parts/dialog.js';
import { Facts, Loaded, Mono, Page, Panel, To } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Time } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { ResubmitDialog } from './resubmit.dialog.js';

function RecordDetails({ record }: { record: RejectedDetail }) {
  const { origin, source_id, value, resubmitted_at } = record;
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

export function RejectedRecordPage() {
  const url = path`/rejected/${useParams().id!}`;
  const query = useGet<RejectedDetail>(url);
  const resubmit = (
    <Opener label="Resubmit" variant="filled">
      {(onClose) => <ResubmitDialog title="Resubmit this record?" url={`${url}/resubmit`} onClose={onClose} />}
    </Opener>
  );
  return (
    <Page
      title="Rejected record"
      parent={['Rejected', '/rejected']}
      badge={query.data && <Status of={query.data.status} />}
      actions={useRights().operate && query.data?.resubmittable && resubmit}
    >
      <Loaded query={query}>{(record) => <RecordDetails record={record} />}</Loaded>
    </Page>
  );
}
