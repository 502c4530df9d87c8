import { Autocomplete, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { request } from '../api/client.js';
import { useStoreIds } from '../api/lookups.js';
import { Dialog, type Closable } from '../parts/dialog.js';

interface Props extends Closable {
  title: string;
  url: string;
  /** Which records, for a job. */
  which?: object;
  onDone?: () => void;
}

export function ResubmitDialog({ url, which, onDone, onClose, ...given }: Props) {
  // Fixed on opening: were the ticked rows to leave the list, the question must not turn into "all that match".
  const [{ title, fields }] = useState({ title: given.title, fields: which });
  const form = useForm({ initialValues: { to_store_id: '' } });
  const submit = () => request('POST', url, { ...fields, to_store_id: form.values.to_store_id.trim() || undefined });
  return (
    <Dialog action="Resubmit" {...{ title, form, submit, onDone, onClose }}>
      <Text>
        Ingest reads each record again, so mend the cause first. One that is still wrong comes back as a new rejection.
      </Text>
      <Autocomplete
        label="Put into store"
        placeholder="The store that it names"
        description="Takes the place of a store that does not exist, such as a mistyped one."
        data={useStoreIds()}
        limit={50}
        {...form.getInputProps('to_store_id')}
      />
    </Dialog>
  );
}
