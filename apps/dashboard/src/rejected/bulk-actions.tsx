import { Text } from '@mantine/core';
import { useState } from 'react';
import { api, queryValues, type Query } from '../api/client.js';
import type { RejectedView } from '../api/types.js';
import { Counting, useCountToConfirm } from '../parts/count-to-confirm.js';
import { Dialog, DialogButton, type Closable } from '../parts/dialog.js';
import type { Selection } from '../parts/selection.js';
import { counted } from '../parts/words.js';
import { RightStore, unknownStoreOf } from './resubmit.dialog.js';

interface Props {
  filter: Query;
  selection: Selection<RejectedView>;
}

/**
 * The ticked records, or all that match up to the newest that is shown. It is fixed when the dialog opens.
 * `name` is undefined until those that the action takes are counted.
 */
function useChosen({ filter, selection: { ticked, ids, rows } }: Props, taken: 'open' | 'resubmittable') {
  const [{ records, query }] = useState(() => {
    if (ids.length > 0) return { records: ticked };
    return {
      records: rows,
      query: queryValues({ ...filter, until: new Date(Date.parse(rows[0]!.rejected_at) + 1).toISOString() }),
    };
  });
  const counting = useCountToConfirm(
    { query, taken },
    () => api.get('/v1/rejected/count', { query }),
    query !== undefined,
  );
  const count = query ? counting.data?.[taken] : records.length;
  const name = count === undefined ? undefined : counted(count, 'record');
  return { name, records, counting, fields: query ?? { ids: records.map(({ id }) => id) } };
}

function ResubmitMany({ onClose, ...props }: Props & Closable) {
  const { name, records, counting, fields } = useChosen(props, 'resubmittable');
  const [stores, setStores] = useState(new Map<string, string>());
  const unknown = [...new Set(records.flatMap((record) => unknownStoreOf(record) ?? []))];
  const store_map = Object.fromEntries([...stores].filter(([, id]) => id.trim() !== ''));
  const submit = () => api.post('/v1/rejected/resubmit', { body: { ...fields, store_map } });
  return (
    <Dialog
      title={`Resubmit ${name ?? 'records'}?`}
      disabled={!name}
      action="Resubmit"
      onDone={props.selection.clear}
      {...{ submit, onClose }}
    >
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
      <Counting query={counting} />
    </Dialog>
  );
}

function DismissMany({ onClose, ...props }: Props & Closable) {
  const { name, counting, fields } = useChosen(props, 'open');
  const submit = () => api.post('/v1/rejected/dismiss', { body: fields });
  return (
    <Dialog
      title={`Dismiss ${name ?? 'records'}?`}
      disabled={!name}
      action="Dismiss"
      danger
      onDone={props.selection.clear}
      {...{ submit, onClose }}
    >
      <Text>They never become events. They can still be read, but not resubmitted.</Text>
      <Counting query={counting} />
    </Dialog>
  );
}

/** They act on the ticked rows, or with none on all that match. */
export function BulkActions(props: Props) {
  const { ids, rows } = props.selection;
  const which = ids.length > 0 ? `${ids.length} selected` : 'all';
  return (
    <>
      <DialogButton label={`Dismiss ${which}`} disabled={rows.length === 0}>
        {(onClose) => <DismissMany {...props} onClose={onClose} />}
      </DialogButton>
      <DialogButton label={`Resubmit ${which}`} variant="filled" disabled={rows.length === 0}>
        {(onClose) => <ResubmitMany {...props} onClose={onClose} />}
      </DialogButton>
    </>
  );
}
