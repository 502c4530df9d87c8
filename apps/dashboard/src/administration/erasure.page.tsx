import { Autocomplete, Paper, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { request, settle } from '../api/client.js';
import { useInstallation, useStoreIds } from '../api/lookups.js';
import { CurrentJobs } from '../jobs/job-progress.js';
import { Dialog, Opener } from '../parts/dialog.js';
import { Facts, Page, To } from '../parts/page.js';

export function ErasurePage() {
  const form = useForm({ initialValues: { email: '', customer_id: '', store_id: '' } });
  const { email, customer_id, store_id } = form.values;
  const submit = () => request('POST', '/erasures', settle(form.values));
  return (
    <Page title="Erasure" lead="Removes a customer's personal data from the log, the backlog and stored responses.">
      <Stack maw={760}>
        <CurrentJobs kinds={['erase']} />
        <Paper p="md">
          <Stack>
            <TextInput label="Email address" description="Finds guests' orders too." {...form.getInputProps('email')} />
            <SimpleGrid cols={{ xs: 2 }}>
              <TextInput
                label="Customer id"
                description="The shop's own. It needs a store."
                {...form.getInputProps('customer_id')}
              />
              <Autocomplete
                label="Store"
                placeholder="All of yours"
                data={useStoreIds()}
                limit={50}
                {...form.getInputProps('store_id')}
              />
            </SimpleGrid>
            <Opener
              label="Erase…"
              variant="filled"
              color="red.8"
              mr="auto"
              disabled={!email.trim() && !customer_id.trim()}
            >
              {(onClose) => (
                <Dialog
                  title="Erase this customer's data?"
                  action="Erase for good"
                  danger
                  {...{ form, submit, onClose }}
                  onDone={form.reset}
                >
                  <Facts rows={{ Email: email, 'Customer id': customer_id, Store: store_id || 'All of yours' }} />
                  <Text>Their events are never sent again, not even those that still wait. This cannot be undone.</Text>
                </Dialog>
              )}
            </Opener>
          </Stack>
        </Paper>
        <Text c="dimmed">
          Kafka's copies expire after {useInstallation().data?.kafka_retention_days} days. What receivers already have
          is theirs to erase. Earlier erasures are under <To to="/jobs">Jobs</To>.
        </Text>
      </Stack>
    </Page>
  );
}
