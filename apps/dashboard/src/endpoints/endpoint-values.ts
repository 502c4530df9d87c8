// Between an endpoint and the values of its form.
import type { UseFormReturnType } from '@mantine/form';
import type { EndpointView, NewEndpoint } from '../api/types.js';
import { amountOf, optionalAmountOf, waitsOf, type Amount } from '../parts/amounts.js';
import { changed } from '../parts/edits.js';
import { recordOf, type Pair } from '../parts/inputs.js';
import { scopeOf, scopeValues } from '../parts/scope.js';
import { span } from '../parts/words.js';

const DEFAULT_BATCH = { max_events: 100, max_bytes: 1_048_576, max_wait_ms: 500 };

const pairsOf = (record: object = {}) => Object.entries(record).map(([name, value]): Pair => [name, String(value)]);

export const valuesOf = (endpoint?: EndpointView) => ({
  url: endpoint?.url ?? '',
  description: endpoint?.description ?? '',
  event_types: endpoint?.event_types.join() === '*' ? [] : (endpoint?.event_types ?? []),
  ...scopeValues(endpoint),
  filter: endpoint?.filter ?? '',
  payload: endpoint?.payload ?? 'published',
  platform_object: endpoint?.platform_object ?? false,
  schema_versions: pairsOf(endpoint?.schema_versions),
  withheld_fields: endpoint?.withheld_fields ?? [],
  template: endpoint?.template ?? { content_type: 'application/json', body: '' },
  method: endpoint?.method ?? 'POST',
  compression: endpoint?.compression ?? 'none',
  retry_schedule_seconds: endpoint?.retry_schedule_seconds.map(span).join(', ') ?? '5s, 1m, 5m, 30m, 2h, 12h',
  retry_on: endpoint?.retry_on ?? 'retryable',
  timeout_ms: (endpoint?.timeout_ms ?? 10_000) as Amount,
  max_concurrency: (endpoint?.max_concurrency ?? 64) as Amount,
  rate_limit_per_second: (endpoint?.rate_limit_per_second ?? '') as Amount,
  ordering: endpoint?.ordering ?? 'none',
  ordering_on_failure: endpoint?.ordering_on_failure ?? 'wait',
  batched: Boolean(endpoint?.batch),
  batch: (endpoint?.batch ?? DEFAULT_BATCH) as Record<keyof typeof DEFAULT_BATCH, Amount>,
  notify_emails: endpoint?.notify_emails ?? [],
  signature_scheme: endpoint?.signature_scheme ?? 'standard',
  signature_headers: { signature: '', timestamp: '', id: '', type: '', ...endpoint?.signature_headers },
  key_type: 'hmac' as 'hmac' | 'ed25519',
  secret: '',
  headers: pairsOf(endpoint?.headers),
  auth_type: endpoint?.auth_type ?? ('none' as const),
  auth: {
    username: '',
    password: '',
    token: '',
    token_url: '',
    client_id: '',
    client_secret: '',
    scope: '',
    audience: '',
    client_auth: 'basic' as 'basic' | 'body',
    access_key_id: '',
    secret_access_key: '',
    session_token: '',
    private_key: '',
    ...endpoint?.auth,
  },
  tls_mode: endpoint?.has_client_certificate || endpoint?.has_private_ca ? ('own' as const) : ('none' as const),
  tls: { ca: '', certificate: '', key: '', ...endpoint?.tls },
});
export type EndpointValues = ReturnType<typeof valuesOf>;
export type EndpointForm = { form: UseFormReturnType<EndpointValues> };

const filled = (texts: Record<string, string>) =>
  Object.fromEntries(Object.entries(texts).flatMap(([name, text]) => (text.trim() ? [[name, text.trim()]] : [])));

function authOf({ auth_type: type, auth }: EndpointValues): NewEndpoint['auth'] {
  const { username, password, token, token_url, client_id, client_secret, scope, audience, client_auth } = auth;
  const { access_key_id, secret_access_key, session_token, private_key } = auth;
  switch (type) {
    case 'none':
      return null;
    case 'basic':
      return { type, username, password };
    case 'bearer':
      return { type, token };
    case 'oauth2':
      return { type, token_url, client_id, client_secret, client_auth, ...filled({ scope, audience }) };
    case 'aws':
      return { type, access_key_id, secret_access_key, ...filled({ session_token }) };
    case 'ssh_key':
      return { type, username, private_key };
  }
}

const batchOf = ({ max_events, max_bytes, max_wait_ms }: EndpointValues['batch']) => ({
  max_events: amountOf('batch.max_events', max_events),
  max_bytes: amountOf('batch.max_bytes', max_bytes),
  max_wait_ms: amountOf('batch.max_wait_ms', max_wait_ms),
});

/** The fields that decide the body. */
export const contentOf = (values: EndpointValues) => ({
  payload: values.payload,
  platform_object: values.platform_object,
  schema_versions: recordOf('schema_versions', values.schema_versions, (version) =>
    amountOf('schema_versions', version),
  ),
  withheld_fields: values.withheld_fields,
  template: values.template.body.trim() ? values.template : null,
});

const fieldsOf = (values: EndpointValues): NewEndpoint => ({
  url: values.url.trim(),
  description: values.description.trim(),
  event_types: values.event_types.length > 0 ? values.event_types : ['*'],
  ...scopeOf(values),
  filter: values.filter.trim() || null,
  ...contentOf(values),
  method: values.method,
  compression: values.compression,
  retry_schedule_seconds: waitsOf('retry_schedule_seconds', values.retry_schedule_seconds),
  retry_on: values.retry_on,
  timeout_ms: amountOf('timeout_ms', values.timeout_ms),
  max_concurrency: amountOf('max_concurrency', values.max_concurrency),
  rate_limit_per_second: optionalAmountOf('rate_limit_per_second', values.rate_limit_per_second),
  ordering: values.ordering,
  ordering_on_failure: values.ordering_on_failure,
  batch: values.batched ? batchOf(values.batch) : null,
  notify_emails: values.notify_emails,
  signature_scheme: values.signature_scheme,
  signature_headers: filled(values.signature_headers),
  key_type: values.signature_scheme === 'standard' ? values.key_type : 'hmac',
  secret: values.secret.trim() || undefined,
  headers: recordOf('headers', values.headers, String),
  auth: authOf(values),
  tls: values.tls_mode === 'own' ? filled(values.tls) : null,
});

export const changesOf = (values: EndpointValues, initial: EndpointValues) =>
  changed(fieldsOf(values), fieldsOf(initial));
