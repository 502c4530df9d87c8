// The API speaks of fields by their names. A person knows them by the labels in the forms.
import { capitalised } from './words.js';

export interface FieldFault {
  field: string;
  message: string;
}

/** Only the labels that differ from the name with spaces for its underscores. */
const LABELS: Record<string, string> = {
  account_id: 'Account',
  account_ids: 'Accounts',
  api_url: 'Shop URL',
  auth: 'Credentials',
  'auth.token_url': 'Token URL',
  'auth.username': 'User',
  'batch.max_bytes': 'Most bytes',
  'batch.max_events': 'Most events',
  'batch.max_wait_ms': 'Longest wait (ms)',
  downgrade: 'Steps down to the version before',
  email: 'Email address',
  endpoint_id: 'Endpoint',
  expires_at: 'Expires',
  headers: 'Custom headers',
  ingest_url: 'Ingest URL',
  load_url: 'Load URL',
  max_concurrency: 'Requests at a time',
  notify_emails: 'Alert emails',
  ordering_on_failure: 'When an event fails for good',
  overlap_seconds: 'Overlap',
  partner_id: 'Partner',
  per_second: 'Per second',
  rate_limit_per_second: 'Requests a second',
  retry_schedule_seconds: 'Retry schedule (in seconds)',
  schema: 'JSON Schema of data',
  schema_version: 'Version',
  schema_versions: 'Pinned versions',
  secrets_changed_at: 'A stored address or secret',
  'signature_headers.id': 'Id header',
  'signature_headers.signature': 'Signature header',
  'signature_headers.timestamp': 'Timestamp header',
  'signature_headers.type': "Header for the event's type",
  signature_scheme: 'Scheme',
  source_id: 'Source',
  store_id: 'Store',
  store_ids: 'Stores',
  sync_interval_seconds: 'Sync every (in seconds)',
  'template.body': 'Template',
  'template.content_type': 'Content type',
  timeout_ms: 'Timeout (ms)',
  tls: 'TLS',
  'tls.ca': 'CA certificate',
  'tls.certificate': 'Client certificate',
  'tls.key': 'Client key',
  to_store_id: 'Put into store',
  url: 'URL',
};

/** Fields that a form shows as one input for each member. */
const GROUPS = /^(auth|credentials)\./;

export function labelOf(field: string): string {
  if (Object.hasOwn(LABELS, field)) return LABELS[field]!;
  if (GROUPS.test(field)) return capitalised(field.replace(GROUPS, ''));
  const [, name, place, member] = /^(\w+)(?:\[(\d+)\].*|\.(.+))$/.exec(field) ?? [];
  if (!name) return capitalised(field);
  return `${labelOf(name)}: ${place ? `entry ${Number(place) + 1}` : `"${member}"`}`;
}

/** Puts labels in place of the names of fields. What is quoted is the user's own text, and stays. */
export const withLabels = (text: string): string =>
  text.replace(/"[^"]*"|'[^' ]*'|(?<![\w./])[a-z]+(?:_[a-z]+)+\b/g, (word) =>
    Object.hasOwn(LABELS, word) ? LABELS[word]! : word,
  );

/** Turns an error of the API into sentences for a person. */
export function inWords(detail: string, faults: readonly FieldFault[] = []): string {
  if (faults.length === 0) return withLabels(detail.replace(/^[a-z_]+(?=: )/, labelOf));
  return faults.map(({ field, message }) => `${labelOf(field)} ${withLabels(message).replace(/\.$/, '')}.`).join(' ');
}
