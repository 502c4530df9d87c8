import { SimpleGrid, Switch, TagsInput, TextInput } from '@mantine/core';
import { AmountInput, Choice, CodeInput, PairsInput } from '../parts/inputs.js';
import { COMPRESSIONS, ON_FAILURE, ORDERINGS, PAYLOADS, RETRY_ON } from './endpoint-settings.js';
import type { EndpointForm } from './endpoint-values.js';

export const ContentFields = ({ form }: EndpointForm) => (
  <>
    <CodeInput
      label="Filter"
      placeholder="data.object.currency == 'EUR'"
      description="A CEL expression over the envelope. Only events for which it is true are sent."
      {...form.getInputProps('filter')}
    />
    <SimpleGrid cols={{ xs: 2 }}>
      <Choice label="Payload" labels={PAYLOADS} {...form.getInputProps('payload')} />
      <Choice label="Compression" labels={COMPRESSIONS} {...form.getInputProps('compression')} />
    </SimpleGrid>
    <Switch
      label="Add the platform's own object"
      description="A shop's events also bring its object as it came, internal fields included."
      {...form.getInputProps('platform_object', { type: 'checkbox' })}
    />
    <TagsInput
      label="Withheld fields"
      description="Paths that are left out of the body, such as data.object.customer."
      {...form.getInputProps('withheld_fields')}
    />
    <PairsInput
      label="Pinned versions"
      description="A newer event is converted down to the version that is pinned for its type. Without a pin, the endpoint stays on the newest version that there was when it was added."
      columns={['Event type', 'Version']}
      add="Pin a version"
      {...form.getInputProps('schema_versions')}
    />
  </>
);

export const RetryFields = ({ form }: EndpointForm) => (
  <>
    <SimpleGrid cols={{ xs: 2 }}>
      <TextInput
        label="Retry schedule"
        description="The wait before each retry. Empty for no retries."
        {...form.getInputProps('retry_schedule_seconds')}
      />
      <Choice label="Retry on" labels={RETRY_ON} {...form.getInputProps('retry_on')} />
    </SimpleGrid>
    <SimpleGrid cols={{ xs: 3 }}>
      <AmountInput label="Timeout (ms)" {...form.getInputProps('timeout_ms')} />
      <AmountInput label="Requests at a time" {...form.getInputProps('max_concurrency')} />
      <AmountInput label="Requests a second" placeholder="No limit" {...form.getInputProps('rate_limit_per_second')} />
    </SimpleGrid>
  </>
);

export const OrderFields = ({ form }: EndpointForm) => (
  <>
    <SimpleGrid cols={{ xs: 2 }}>
      <Choice
        label="Ordering"
        description="Other entities flow past one that is stuck."
        labels={ORDERINGS}
        {...form.getInputProps('ordering')}
      />
      {form.values.ordering === 'entity' && (
        <Choice
          label="When an event fails for good"
          description="Waiting ends when it is redelivered or discarded."
          labels={ON_FAILURE}
          {...form.getInputProps('ordering_on_failure')}
        />
      )}
    </SimpleGrid>
    <Switch
      label="Send events in batches"
      description='The body becomes {"events": […]}, or the like in the format of its template, so the receiver must expect it.'
      {...form.getInputProps('batched', { type: 'checkbox' })}
    />
    {form.values.batched && (
      <SimpleGrid cols={{ xs: 3 }}>
        <AmountInput label="Most events" {...form.getInputProps('batch.max_events')} />
        <AmountInput label="Most bytes" {...form.getInputProps('batch.max_bytes')} />
        <AmountInput label="Longest wait (ms)" {...form.getInputProps('batch.max_wait_ms')} />
      </SimpleGrid>
    )}
  </>
);
