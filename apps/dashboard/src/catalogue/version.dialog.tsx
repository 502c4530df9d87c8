import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api, badInput } from '../api/client.js';
import { Dialog, type Closable } from '../parts/dialog.js';
import { CodeInput, jsonOf } from '../parts/inputs.js';
import { indentedText } from '../parts/json-tokens.js';
import type { WrittenEntry } from './written-entry.js';

/** The API refuses it too, but cannot point to the type's page. */
async function refuseKnown(type: string): Promise<void> {
  const [first] = (await api.get('/v1/event-types', { query: { type } })).data;
  if (!first) return;
  const known = first.built_in ? 'is built in' : 'exists already';
  throw badInput('type', `"${first.type}" ${known}. Choose another name, or add its next version on its page`);
}

/** Adds a type, or the version `after` one. */
export function VersionDialog({ after, ...ends }: Closable & { after?: WrittenEntry; onDone?: () => void }) {
  const version = (after?.schema_version ?? 0) + 1;
  const form = useForm({
    initialValues: {
      type: after?.type ?? '',
      description: after?.description ?? '',
      schema: indentedText(after?.schema ?? '{"type":"object"}'),
      example: indentedText(after?.example ?? ''),
      downgrade: after ? '[]' : '',
    },
  });
  const submit = async () => {
    const { type, description, ...written } = form.values;
    if (!after) await refuseKnown(type);
    const head = { type: JSON.stringify(type), description: JSON.stringify(description), schema_version: `${version}` };
    return api.post('/v1/event-types', { body: jsonOf({ ...head, ...written }) });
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
