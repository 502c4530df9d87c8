import { Autocomplete, Button, Paper, Progress, SimpleGrid, Stack, Text, TextInput, Title } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, queryValues } from '../api/client.js';
import { useInstallation, useStoreIds } from '../api/lookups.js';
import type { ErasurePreview, ErasureRequest } from '../api/types.js';
import { CurrentJobs } from '../jobs/job-progress.js';
import { Dialog, DialogButton } from '../parts/dialog.js';
import { Fault, Page, To } from '../parts/page.js';
import { Links, linksOf, loadPreview, PreviewFacts } from './erasure-preview.js';

interface Shown {
  asked: ErasureRequest;
  /** When Preview was pressed. */
  at: number;
}

/** What would go, and the button that erases just that. */
function WhatWillGo({ asked, at, onDone }: Shown & { onDone: () => void }) {
  const [links, setLinks] = useState<{ offered: string[]; chosen: string[] }>();
  const [progress, setProgress] = useState<ErasurePreview>();
  const narrowed = { ...asked, linked: links?.chosen };
  // What is erased must be what was shown, so it is never refreshed by itself.
  const { data: preview, error } = useQuery({
    queryKey: ['erasure preview', at, narrowed],
    queryFn: ({ signal }) => loadPreview(narrowed, setProgress, signal),
    staleTime: 'static',
    refetchInterval: false,
    gcTime: 0,
  });
  const followed = preview ? linksOf(preview, asked) : [];
  const offered = links?.offered ?? followed;
  const submit = () => api.post('/v1/erasures', { body: { ...asked, linked: followed } });
  return (
    <Paper p="md">
      <Stack>
        <Title order={2}>What will go</Title>
        <Links
          offered={offered}
          chosen={links?.chosen ?? offered}
          onChange={(chosen) => setLinks({ offered, chosen })}
        />
        <Fault>{error?.message}</Fault>
        {!preview && !error && (
          <Progress aria-label="Searching" animated value={progress ? (100 * progress.checked) / progress.total : 5} />
        )}
        {preview && (
          <>
            <PreviewFacts preview={preview} />
            <DialogButton label="Erase…" variant="filled" color="red.8" mr="auto">
              {(onClose) => (
                <Dialog
                  title="Erase this customer's data?"
                  action="Erase for good"
                  danger
                  {...{ submit, onClose, onDone }}
                >
                  <Text fw={600}>
                    {asked.email ?? (asked.customer_id ? `Customer ${asked.customer_id}` : 'These orders')}, in{' '}
                    {asked.store_id ?? 'all your stores'}
                  </Text>
                  <PreviewFacts preview={preview} />
                  <Text>Their events are never sent again, not even those that still wait. This cannot be undone.</Text>
                </Dialog>
              )}
            </DialogButton>
          </>
        )}
      </Stack>
    </Paper>
  );
}

export function ErasurePage() {
  const [shown, setShown] = useState<Shown>();
  const form = useForm({
    initialValues: { email: '', customer_id: '', order_ids: '', store_id: '' },
    transformValues: ({ email, customer_id, order_ids, store_id }): ErasureRequest => ({
      ...queryValues({ email: email.trim(), customer_id: customer_id.trim(), store_id: store_id.trim() }),
      order_ids: order_ids.match(/[^\s,]+/g) ?? undefined,
    }),
    validate: ({ email, customer_id, order_ids, store_id }) => {
      const hasId = (customer_id + order_ids).trim() !== '';
      const lacksEmail = email.trim() ? !/^[^\s@]+@[^\s@]+$/.test(email.trim()) : !hasId;
      return {
        email: lacksEmail ? 'Give an email address.' : null,
        store_id: hasId && !store_id.trim() ? 'Say which store the ids belong to.' : null,
      };
    },
    // A preview holds only for what it was asked about.
    onValuesChange: () => setShown(undefined),
  });
  const clear = () => {
    setShown(undefined);
    form.reset();
  };
  return (
    <Page title="Erasure" lead="Removes a customer's personal data from the log, the backlog and stored responses.">
      <Stack maw={760}>
        <CurrentJobs kinds={['erase']} />
        <Paper p="md">
          <form onSubmit={form.onSubmit((asked, event) => setShown({ asked, at: event!.timeStamp }))}>
            <Stack>
              <TextInput
                label="Email address"
                description="Also finds their account, its earlier addresses, and their orders as a guest."
                {...form.getInputProps('email')}
              />
              <SimpleGrid cols={{ xs: 3 }}>
                <TextInput label="Customer id" description="The shop's own." {...form.getInputProps('customer_id')} />
                <TextInput
                  label="Order ids"
                  description="Of orders that name nobody."
                  {...form.getInputProps('order_ids')}
                />
                <Autocomplete
                  label="Store"
                  description="Needed with ids."
                  placeholder="All of yours"
                  data={useStoreIds()}
                  limit={50}
                  {...form.getInputProps('store_id')}
                />
              </SimpleGrid>
              <Button type="submit" mr="auto">
                Preview
              </Button>
            </Stack>
          </form>
        </Paper>
        {shown && <WhatWillGo key={shown.at} {...shown} onDone={clear} />}
        <Text c="dimmed">
          Kafka's copies expire after {useInstallation().data?.kafka_retention_days} days. What receivers already have
          is theirs to erase. Earlier erasures are under <To to="/jobs">Jobs</To>.
        </Text>
      </Stack>
    </Page>
  );
}
