import { Autocomplete, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useNavigate } from 'react-router';
import { api, path } from '../api/client.js';
import { useStoreIds } from '../api/lookups.js';
import { announce } from '../api/queries.js';
import type { RejectedDetail, RejectedView } from '../api/types.js';
import { Dialog, type Closable } from '../parts/dialog.js';
import { CodeInput } from '../parts/inputs.js';
import { useRights } from '../session/session.js';

/** Tells a record that ingest has rejected again, or has yet to read, from one that went through. */
export const stateOf = ({ status, outcome }: RejectedView): string =>
  status !== 'resubmitted' ? status : outcome === 'rejected' ? 'rejected_again' : (outcome ?? status);

export const unknownStoreOf = ({ code, source_id, store_id }: RejectedView): string | null =>
  code === 'unknown_store' && !source_id ? store_id : null;

export const RightStore = ({ named, ...field }: { named: string; value?: string; onChange: (id: string) => void }) => (
  <Autocomplete
    label={`Put "${named}" into store`}
    description="Leave it empty if you have added the store since."
    data={useStoreIds()}
    limit={50}
    {...field}
  />
);

export function ResubmitDialog({ record, onClose }: Closable & { record: RejectedDetail }) {
  const navigate = useNavigate();
  const named = unknownStoreOf(record);
  const mayMend = useRights().operateAll;
  // A text area turns every line break into this one.
  const original = record.value!.replace(/\r\n?/g, '\n');
  const form = useForm({ initialValues: { to_store_id: '', value: original } });
  const { to_store_id, value } = form.values;
  const submit = () =>
    api.post('/v1/rejected/{id}/resubmit', {
      id: record.id,
      body: {
        to_store_id: to_store_id.trim() || undefined,
        value: value === original ? undefined : value,
      },
    });
  const onDone = ({ outcome, successor_id }: RejectedDetail) => {
    if (outcome === 'accepted') announce('Ingest has accepted it.');
    if (successor_id) void navigate(path`/rejected/${successor_id}`, { state: { rejectedAgain: true } });
  };
  return (
    <Dialog title="Resubmit this record?" action="Resubmit" size="lg" {...{ form, submit, onDone, onClose }}>
      <Text>Ingest reads it again, so mend the cause first: {record.reason}</Text>
      {named && <RightStore named={named} {...form.getInputProps('to_store_id')} />}
      {mayMend && <CodeInput label="Value" {...form.getInputProps('value')} />}
    </Dialog>
  );
}
