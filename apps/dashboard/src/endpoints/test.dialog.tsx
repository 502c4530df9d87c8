import { Autocomplete, Group, Loader, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api } from '../api/client.js';
import { useCatalogue } from '../api/lookups.js';
import { useGet } from '../api/queries.js';
import type { DeliveryView, EndpointView, TestSendView } from '../api/types.js';
import { describeAttempt, Exchange, ownFaultOf } from '../deliveries/delivery-timeline.js';
import { Dialog, type Closable } from '../parts/dialog.js';
import { Choice, CodeInput, jsonOf } from '../parts/inputs.js';
import { Fault } from '../parts/page.js';
import { Status } from '../parts/status.js';

const TEST_TYPE = 'cartwire.test';

function TestOutcome({ test: { event_id, delivery_id } }: { test: TestSendView }) {
  // The log hears of the delivery a moment after it is sent.
  const hasOutcome = (page?: { data: DeliveryView[] }) => Boolean(page?.data[0]?.attempt_count || page?.data[0]?.error);
  const listed = useGet('/v1/deliveries', { event_id }, { every: (page) => !hasOutcome(page) && 400 });
  const { data, error } = useGet('/v1/deliveries/{id}', { id: delivery_id }, { enabled: hasOutcome(listed.data) });
  const attempt = data?.attempts.at(-1);
  const fault = error ?? listed.error;
  if (fault) return <Fault>{fault.message}</Fault>;
  if (data && ownFaultOf(data)) return <Fault>{`It is held. ${ownFaultOf(data)}`}</Fault>;
  if (!data || !attempt)
    return (
      <Group role="status" gap="xs">
        <Loader size="xs" /> Waiting for the answer…
      </Group>
    );
  return (
    <>
      <Group role="status" gap="xs">
        <Status of={data.status} /> {describeAttempt(attempt)}
      </Group>
      <Fault>{attempt.error}</Fault>
      <Exchange attempt={attempt} />
    </>
  );
}

export function TestDialog({ endpoint, onClose }: Closable & { endpoint: EndpointView }) {
  const form = useForm({
    initialValues: { type: TEST_TYPE, schema_version: '', data: '' },
    onValuesChange: ({ type }, before) => {
      if (type !== before.type) form.setFieldValue('schema_version', '');
    },
  });
  const catalogue = useCatalogue();
  const types = [...new Set([TEST_TYPE, ...catalogue.map(({ type }) => type)])];
  const type = form.values.type.trim().toLowerCase();
  const entries = catalogue.filter((entry) => entry.type === type);
  const versions = entries.map((entry) => String(entry.schema_version));
  const hasExample = entries.some(({ example }) => example !== undefined);
  const taken = endpoint.versions.find((version) => version.type === type)?.schema_version ?? versions.at(-1);
  const schema_version = form.values.schema_version || String(taken ?? '');
  const submit = () => {
    const body = jsonOf({ type: JSON.stringify(type), schema_version, data: form.values.data });
    return api.post('/v1/endpoints/{id}/test', { id: endpoint.id, body });
  };
  return (
    <Dialog
      title="Send a test event"
      action="Send"
      size="lg"
      {...{ form, submit, onClose }}
      outcome={(test) => <TestOutcome test={test} />}
    >
      <Text>It is signed and sent like any other, once, and only to this endpoint.</Text>
      <Autocomplete
        label="Event type"
        description="A receiver may act on a real type as if it had happened."
        required
        data={types}
        {...form.getInputProps('type')}
      />
      {versions.length > 1 && (
        <Choice
          label="Version"
          description="A newer one than the endpoint gets is converted down, as a real event would be."
          labels={Object.fromEntries(versions.map((version) => [version, `Version ${version}`]))}
          {...form.getInputProps('schema_version')}
          value={schema_version}
        />
      )}
      <CodeInput
        label="Data"
        description={`A JSON object. Leave it empty for ${hasExample ? "the catalogue's example" : 'a sample'}.`}
        {...form.getInputProps('data')}
      />
    </Dialog>
  );
}
