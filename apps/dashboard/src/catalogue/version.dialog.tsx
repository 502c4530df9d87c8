import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { request } from '../api/client.js';
import type { CatalogueEntry } from '../api/types.js';
import { Dialog, type Closable } from '../parts/dialog.js';
import { CodeInput, jsonOf } from '../parts/inputs.js';

/** Adds a type, or the version `after` one. */
export function VersionDialog({ after, ...ends }: Closable & { after?: CatalogueEntry; onDone?: () => void }) {
  const version = (after?.schema_version ?? 0) + 1;
  const form = useForm({
    initialValues: {
      type: after?.type ?? '',
      description: after?.description ?? '',
      schema: JSON.stringify(after?.schema ?? { type: 'object' }, null, 2),
      example: after?.example === undefined ? '' : JSON.stringify(after.example, null, 2),
      downgrade: after ? '[]' : '',
    },
  });
  const submit = () => {
    const { type, description, ...written } = form.values;
    const head = { type: JSON.stringify(type), description: JSON.stringify(description), schema_version: `${version}` };
    return request('POST', '/event-types', jsonOf({ ...head, ...written }));
  };
  return (
    <Dialog
      title={after ? `Add version ${version} of ${after.type}` : 'Add an event type'}
      action="Add"
      size="xl"
      {...{ form, submit }}
      {...ends}
    >
      {!after && (
        <TextInput label="Type" placeholder="invoice.issued" required data-autofocus {...form.getInputProps('type')} />
      )}
      <TextInput label="Description" {...form.getInputProps('description')} />
      <CodeInput label="JSON Schema of data" required {...form.getInputProps('schema')} />
      <CodeInput
        label="Example"
        required={version > 1}
        description="A data that fits the schema."
        {...form.getInputProps('example')}
      />
      {after && (
        <CodeInput
          label="Steps down to the version before"
          description='For endpoints that pin it, such as [{"op": "remove", "path": "data.object.gift_note"}]. The others are "rename" and "set".'
          {...form.getInputProps('downgrade')}
        />
      )}
    </Dialog>
  );
}
