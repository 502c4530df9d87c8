import { Text } from '@mantine/core';
import { useState } from 'react';
import { api, settle, type Query } from '../api/client.js';
import type { RejectedView } from '../api/types.js';
import { Dialog, Opener, type Closable } from '../parts/dialog.js';
import type { Selection } from '../parts/selection.js';
import { counted } from '../parts/words.js';
import { RightStore, unknownStoreOf } from './resubmit.dialog.js';

interface Props {
  filter: Query;
  selection: Selection<RejectedView>;
}

/** The ticked records, or all that match up to the newest that is shown. It is fixed when the dialog opens. */
function useChosen({ filter, selection: { ticked, ids, rows } }: Props) {
  return useState(() => {
    if (ids.length > 0) return { name: counted(ids.length, 'record'), records: ticked, fields: { ids } };
    const until = new Date(Date.parse(rows[0]!.rejected_at) + 1).toISOString();
    return { name: 'all records that match the filters', records: rows, fields: settle({ ...filter, until }) };
  })[0];
}

function ResubmitMany({ onClose, ...props }: Props & Closable) {
  const { name, records, fields } = useChosen(props);
  const [stores, setStores] = useState(new Map<string, string>());
  const unknown = [...new Set(records.flatMap((record) => unknownStoreOf(record) ?? []))];
  const store_map = Object.fromEntries([...stores].filter(([, id]) => id.trim() !== ''));
  const submit = () => api.post('/v1/rejected/resubmit', { body: { ...fields, store_map } });
  return (
    <Dialog title={`Resubmit ${name}?`} action="Resubmit" onDone={props.selection.clear} {...{ submit, onClose }}>
      <Text>
        Ingest reads each record again, so mend the cause first. One that is still wrong comes back as a new rejection.
      </Text>
      {records.some(({ code }) => code === 'invalid_json') && (
        <Text fw={600}>Records that are not JSON are left out. Mend each on its own page, or dismiss it.</Text>
      )}
      {unknown.map((named) => (
        <RightStore
          key={named}
          named={named}
          value={stores.get(named) ?? ''}
          onChange={(id) => setStores(new Map(stores).set(named, id))}
        />
      ))}
    </Dialog>
  );
}

function DismissMany({ onClose, ...props }: Props & Closable) {
  const { name, fields } = useChosen(props);
  const submit = () => api.post('/v1/rejected/dismiss', { body: fields });
  return (
    <Dialog title={`Dismiss ${name}?`} action="Dismiss" danger onDone={props.selection.clear} {...{ submit, onClose }}>
      <Text>They never become events. They can still be read, but not resubmitted.</Text>
    </Dialog>
  );
}

/** They act on the ticked rows, or with none on all that match. */
export function BulkActions(props: Props) {
  const { ids, rows } = props.selection;
  const which = ids.length > 0 ? `${ids.length} selected` : 'all';
  return (
    <>
      <Opener label={`Dismiss ${which}`} disabled={rows.length === 0}>
        {(onClose) => <DismissMany {...props} onClose={onClose} />}
      </Opener>
      <Opener label={`Resubmit ${which}`} variant="filled" disabled={rows.length === 0}>
        {(onClose) => <ResubmitMany {...props} onClose={onClose} />}
      </Opener>
    </>
  );
}
