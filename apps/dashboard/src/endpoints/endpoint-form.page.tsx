import { Accordion, Button, Group, Paper, Stack, TagsInput, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { api, path } from '../api/client.js';
import { useTypePatterns } from '../api/lookups.js';
import { announce, useGet } from '../api/queries.js';
import type { EndpointView, EndpointWithSecret, NewEndpoint } from '../api/types.js';
import { useSubmit } from '../parts/dialog.js';
import { unlessChanged } from '../parts/edits.js';
import { Fault, Loaded, Page } from '../parts/page.js';
import { ScopeFields } from '../parts/scope.js';
import { useRights } from '../session/session.js';
import { ContentFields, OrderFields, RetryFields } from './delivery-fields.js';
import { DestinationHint } from './destination-hint.js';
import { nameOf } from './endpoint-name.js';
import { changesOf, valuesOf } from './endpoint-values.js';
import { UrlMoveWarning } from './move-warnings.js';
import { NewSecret } from './secret.js';
import { AuthFields, SignatureFields } from './security-fields.js';
import { TemplateFields } from './template-fields.js';

const WIDTH = 760;

const Part = ({ title, hint, children }: { title: string; hint: string; children: ReactNode }) => (
  <Accordion.Item value={title.replaceAll(' ', '-')}>
    <Accordion.Control>
      <Text fw={600}>{title}</Text>
      <Text size="xs" c="dimmed">
        {hint}
      </Text>
    </Accordion.Control>
    <Accordion.Panel>
      <Stack>{children}</Stack>
    </Accordion.Panel>
  </Accordion.Item>
);

interface FormProps {
  endpoint?: EndpointView;
  save: (fields: Partial<NewEndpoint>) => Promise<void>;
}

function EndpointForm({ endpoint: latest, save }: FormProps) {
  // The page goes on refreshing, but an edit is one of what the form was filled from.
  const [endpoint] = useState(latest);
  const [initialValues] = useState(() => valuesOf(endpoint));
  const form = useForm({ initialValues });
  const { mutation, onSubmit } = useSubmit(() => {
    const changes = changesOf(form.values, initialValues);
    return save(endpoint ? unlessChanged(changes, endpoint) : changes);
  }, form);
  return (
    <form onSubmit={onSubmit} style={{ maxWidth: WIDTH }}>
      <Stack>
        <Paper p="md">
          <Stack>
            <TextInput
              label="URL"
              placeholder="https://erp.example.com/webhooks"
              required
              autoFocus
              {...form.getInputProps('url')}
            />
            <DestinationHint url={form.values.url} />
            <UrlMoveWarning {...{ form, endpoint }} />
            <TextInput label="Description" description="Its name in lists." {...form.getInputProps('description')} />
            <TagsInput
              label="Event types"
              placeholder={form.values.event_types.length > 0 ? undefined : 'All events'}
              description="Types, or patterns such as order.* and *.created."
              data={useTypePatterns()}
              {...form.getInputProps('event_types')}
            />
            {useRights().browse && <ScopeFields form={form} />}
            <TagsInput
              label="Alert emails"
              description="Told when it is disabled or keeps failing. By default the store's addresses."
              {...form.getInputProps('notify_emails')}
            />
          </Stack>
        </Paper>
        <Accordion
          multiple
          variant="contained"
          styles={{ item: { background: 'none', borderColor: 'var(--hairline)' } }}
        >
          <Part title="Content" hint="Filter, payload, withheld fields and pinned versions">
            <ContentFields form={form} />
          </Part>
          <Part title="Template" hint="Another body than the envelope: a chat message, XML, CSV or a form">
            <TemplateFields {...{ form, endpoint }} />
          </Part>
          <Part title="Retries and limits" hint="Schedule, timeout, concurrency and rate">
            <RetryFields form={form} />
          </Part>
          <Part title="Ordering and batching" hint="One entity's events in order; many events in one request">
            <OrderFields form={form} />
          </Part>
          <Part title="Signature" hint="Scheme, secret and header names">
            <SignatureFields form={form} isNew={!endpoint} />
          </Part>
          <Part title="Authentication" hint="Credentials, custom headers and TLS">
            <AuthFields {...{ form, endpoint }} />
          </Part>
        </Accordion>
        <Fault>{mutation.error?.message}</Fault>
        <Group gap="xs">
          <Button type="submit" loading={mutation.isPending}>
            {endpoint ? 'Save changes' : 'Add endpoint'}
          </Button>
          <Button variant="default" component={Link} to={endpoint ? `/endpoints/${endpoint.id}` : '/endpoints'}>
            Cancel
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function NewEndpointPage() {
  const [made, setMade] = useState<EndpointWithSecret>();
  const save: FormProps['save'] = async (fields) =>
    setMade(await api.post('/v1/endpoints', { body: { url: '', ...fields } }));
  return (
    <Page title={made ? 'Endpoint added' : 'Add an endpoint'} parent={['Endpoints', '/endpoints']}>
      {made ? (
        <Stack maw={WIDTH}>
          <NewSecret endpoint={made} />
          <Button component={Link} to={`/endpoints/${made.id}`} replace mr="auto" autoFocus>
            Go to the endpoint
          </Button>
        </Stack>
      ) : (
        <EndpointForm save={save} />
      )}
    </Page>
  );
}

export function EditEndpointPage() {
  const navigate = useNavigate();
  const id = useParams().id!;
  const url = path`/endpoints/${id}`;
  const query = useGet('/v1/endpoints/{id}', { id });
  const save: FormProps['save'] = async (changes) => {
    await api.patch('/v1/endpoints/{id}', { id, body: changes });
    announce('Saved.');
    await navigate(url);
  };
  // The form starts from what is stored now, not from a copy that was read earlier.
  const fresh = { data: query.isFetchedAfterMount ? query.data : undefined, error: query.error };
  return (
    <Page title="Edit endpoint" parent={[query.data ? nameOf(query.data) : 'Endpoint', url]}>
      <Loaded query={fresh}>{(endpoint) => <EndpointForm endpoint={endpoint} save={save} />}</Loaded>
    </Page>
  );
}
