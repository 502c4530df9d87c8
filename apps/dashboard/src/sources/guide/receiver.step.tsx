import { Button, Code, Group, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api, path } from '../../api/client.js';
import { useGet } from '../../api/queries.js';
import type { SourceView } from '../../api/types.js';
import { nameOf } from '../../endpoints/endpoint-name.js';
import { NewSecret } from '../../endpoints/secret.js';
import { useSubmit } from '../../parts/dialog.js';
import { Fault, To } from '../../parts/page.js';

interface Props {
  source: SourceView;
  endpointId: string;
  onChosen: (endpointId: string) => void;
}

export function ReceiverStep({ source, endpointId, onChosen }: Props) {
  const endpoints = useGet('/v1/endpoints', { limit: 200 }).data?.data ?? [];
  const form = useForm({ initialValues: { url: '' } });
  const { mutation, onSubmit } = useSubmit(async () => {
    const made = await api.post('/v1/endpoints', {
      body: {
        ...form.values,
        store_ids: [source.store_id],
      },
    });
    onChosen(made.id);
    return made;
  }, form);
  if (endpointId) {
    const chosen = mutation.data ?? endpoints.find(({ id }) => id === endpointId);
    return (
      <Stack>
        <Text>
          Events go to <To to={path`/endpoints/${endpointId}`}>{chosen?.url ?? endpointId}</To>.
        </Text>
        {mutation.data && <NewSecret endpoint={mutation.data} />}
      </Stack>
    );
  }
  const choices = endpoints.map((endpoint) => ({ value: endpoint.id, label: nameOf(endpoint) }));
  return (
    <form onSubmit={onSubmit}>
      <Stack>
        <Text c="dimmed">
          The address of your ERP, or whatever is to get this store's events. With none at hand, run{' '}
          <Code>cartwire listen</Code> on Cartwire's machine, and choose its endpoint here.
        </Text>
        <Group align="flex-start">
          <TextInput
            aria-label="Receiver URL"
            required
            flex={1}
            placeholder="https://erp.example.com/webhooks"
            {...form.getInputProps('url')}
          />
          <Button type="submit" loading={mutation.isPending}>
            Add receiver
          </Button>
        </Group>
        {!form.errors.url && <Fault>{mutation.error?.message}</Fault>}
        {choices.length > 0 && (
          <NativeSelect
            label="Or an endpoint that you have"
            data={[{ value: '', label: 'Choose one' }, ...choices]}
            onChange={({ target }) => onChosen(target.value)}
          />
        )}
      </Stack>
    </form>
  );
}
