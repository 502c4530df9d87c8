import { Autocomplete, Button, Checkbox, Group, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { api } from '../api/client.js';
import { useTypePatterns } from '../api/lookups.js';
import { useGet } from '../api/queries.js';
import type { EndpointView, JobView } from '../api/types.js';
import { describeJob } from '../jobs/job-progress.js';
import { Dialog, type Closable } from '../parts/dialog.js';
import { Fault } from '../parts/page.js';

const timeOf = (local: string) => (local ? new Date(local).toISOString() : undefined);

function DryRun({ started }: { started: JobView }) {
  const every = (job?: JobView) => ((job ?? started).status === 'running' ? 400 : false);
  const { data: job = started } = useGet('/v1/jobs/{id}', { id: started.id }, { every });
  return (
    <Text role="status" flex={1}>
      {describeJob(job)}
    </Text>
  );
}

export function BackfillDialog({ endpoint, onClose }: Closable & { endpoint: EndpointView }) {
  const form = useForm({
    initialValues: { since: '', until: '', type: '', include_overtaken: false },
    onValuesChange: () => dryRun.reset(),
  });
  const start = (dry_run: boolean): Promise<JobView> =>
    api.post('/v1/endpoints/{id}/backfill', {
      id: endpoint.id,
      body: {
        since: timeOf(form.values.since),
        until: timeOf(form.values.until),
        type: form.values.type.trim() || undefined,
        include_overtaken: form.values.include_overtaken,
        dry_run,
      },
    });
  const dryRun = useMutation({ mutationFn: () => start(true) });
  return (
    <Dialog title="Send past events" action="Send" size="lg" submit={() => start(false)} {...{ form, onClose }}>
      <Text>
        The endpoint gets the events in the log that fit its stores, types and filter, under their own ids. Those that
        it already has a delivery of are left out.
      </Text>
      <SimpleGrid cols={{ xs: 2 }}>
        <TextInput
          type="datetime-local"
          label="Accepted since"
          description="Empty for all in the log"
          {...form.getInputProps('since')}
        />
        <TextInput
          type="datetime-local"
          label="Accepted before"
          description="Empty for now"
          {...form.getInputProps('until')}
        />
      </SimpleGrid>
      <Autocomplete
        label="Event type"
        placeholder="All that it takes"
        data={useTypePatterns()}
        {...form.getInputProps('type')}
      />
      {endpoint.ordering === 'entity' && (
        <Checkbox
          label="Also send events that are older than one which it has got of their entity"
          description="This endpoint is ordered, so they are otherwise left out. Count first shows how many there are."
          {...form.getInputProps('include_overtaken', { type: 'checkbox' })}
        />
      )}
      <Group gap="sm">
        <Button variant="default" loading={dryRun.isPending} onClick={() => dryRun.mutate()}>
          Count first
        </Button>
        {dryRun.data && <DryRun key={dryRun.data.id} started={dryRun.data} />}
      </Group>
      <Fault>{dryRun.error?.message}</Fault>
    </Dialog>
  );
}
