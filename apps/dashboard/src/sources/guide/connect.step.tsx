import { Alert, Button, Group, List, Paper, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { IconDownload } from '@tabler/icons-react';
import { api } from '../../api/client.js';
import type { ConnectView, SourceView } from '../../api/types.js';
import { Copyable } from '../../parts/copy.js';
import { useSubmit } from '../../parts/dialog.js';
import { Fault } from '../../parts/page.js';
import { counted } from '../../parts/words.js';

const Kit = ({ kit }: { kit: NonNullable<ConnectView['kit']> }) => (
  <>
    <Button component="a" href={kit.path} download mr="auto" leftSection={<IconDownload size={16} />}>
      Download {kit.filename}
    </Button>
    <List type="ordered" spacing="xs" size="sm" aria-label="Steps in the shop">
      {kit.steps.map(({ text, command }) => (
        <List.Item key={text}>
          {text}
          {command && (
            <Paper
              p="xs"
              mt={4}
              bg="var(--surface-sunken)"
              style={{ whiteSpace: 'pre-wrap' }}
              role="group"
              aria-label="Command"
            >
              <Copyable text={command} name="command" />
            </Paper>
          )}
        </List.Item>
      ))}
    </List>
  </>
);

function Outcome({ outcome: { ok, error, webhooks, kit }, source }: { outcome: ConnectView; source: SourceView }) {
  const count = webhooks ? webhooks.active.length + webhooks.created.length + webhooks.restored.length : 0;
  const hasAnswered = source.registered_shop_url !== null || source.activity.signed.count > 0;
  return (
    <>
      <Fault>{error}</Fault>
      {kit && <Kit kit={kit} />}
      {kit && (
        <Alert color={hasAnswered ? 'teal' : 'blue'} py="xs">
          {hasAnswered ? 'The shop has reached Cartwire.' : 'Cartwire has not heard from the shop yet.'}
        </Alert>
      )}
      {ok && !kit && (
        <Alert color="teal" py="xs">
          The shop has its {counted(count, 'webhook')}, and the keys have every permission. Cartwire keeps checking
          both.
        </Alert>
      )}
    </>
  );
}

export function ConnectStep({ source, onOutcome }: { source: SourceView; onOutcome: (mayGoOn: boolean) => void }) {
  const known = source.url.replace(/\/ingest\/sources\/\w+$/, '');
  const form = useForm({ initialValues: { ingest_url: known } });
  const { mutation, onSubmit } = useSubmit(async () => {
    // An address that is left as it was goes on following the installation's setting.
    const given = form.values.ingest_url.trim();
    const body = { ingest_url: given === known ? undefined : given };
    const outcome = await api.post('/v1/sources/{id}/connect', { id: source.id, body });
    // Orders flow in spite of some missing permissions, such as the one for stock.
    onOutcome(outcome.ok || outcome.health.status === 'warning');
    return outcome;
  }, form);
  return (
    <form onSubmit={onSubmit}>
      <Stack>
        <Text c="dimmed">
          The shop posts to Cartwire's ingest port. Give its address as the shop's server sees it, which for a hosted
          shop is a public one.
        </Text>
        <Group align="flex-start">
          <TextInput
            aria-label="Cartwire's address"
            required
            flex={1}
            placeholder="https://hooks.example.com"
            {...form.getInputProps('ingest_url')}
          />
          <Button type="submit" variant={mutation.data ? 'default' : 'filled'} loading={mutation.isPending}>
            {mutation.data ? 'Connect again' : 'Connect'}
          </Button>
        </Group>
        {!form.errors.ingest_url && <Fault>{mutation.error?.message}</Fault>}
        {mutation.data && <Outcome outcome={mutation.data} source={source} />}
      </Stack>
    </form>
  );
}
