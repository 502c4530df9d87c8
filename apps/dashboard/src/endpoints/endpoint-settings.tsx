import { SimpleGrid } from '@mantine/core';
import type { EndpointView } from '../api/types.js';
import { Copyable } from '../parts/copy.js';
import { Facts, Mono, Panel } from '../parts/page.js';
import { describeScope } from '../parts/scope.js';
import { Time } from '../parts/time.js';
import { digits, milliseconds, span } from '../parts/words.js';

type Labels<Name extends keyof EndpointView> = Record<NonNullable<EndpointView[Name]> & string, string>;

export const PAYLOADS: Labels<'payload'> = {
  published: 'As published',
  thin: 'Thin: ids and a link',
  latest: 'Latest: loaded from the shop when sent',
};
export const SCHEMES: Labels<'signature_scheme'> = {
  standard: 'Standard Webhooks',
  timestamped: 'Timestamped: t=…,v1=…',
  split: 'Split: timestamp and signature headers',
  body: 'HMAC of the body alone',
  svix: 'As Svix: svix-* beside the standard headers',
  outpost: 'As Outpost: v0=…',
  outpost_legacy: 'As Outpost before 0.12: t=…,v0=…',
};
export const ORDERINGS: Labels<'ordering'> = { none: 'None', entity: 'In order for each entity' };
export const ON_FAILURE: Labels<'ordering_on_failure'> = { wait: 'Later events wait', continue: 'Later events go on' };
export const RETRY_ON: Labels<'retry_on'> = { retryable: '5xx, 408, 425, 429 and no answer', any: 'Every failure' };
export const COMPRESSIONS: Labels<'compression'> = { none: 'None', gzip: 'gzip', br: 'Brotli' };
export const AUTHS: Labels<'auth_type'> = {
  basic: 'Basic',
  bearer: 'Bearer token',
  oauth2: 'OAuth2 client credentials',
  aws: 'AWS access key',
  ssh_key: 'SSH key',
};

export const describeTypes = ({ event_types }: EndpointView): string =>
  event_types.map((type) => (type === '*' ? 'All events' : type)).join(', ');

const listed = (record: Record<string, unknown>, joint: string) =>
  Object.entries(record)
    .map((entry) => entry.join(joint))
    .join(', ');

/** One line for the types that share a version and the reason for it. */
function versionLines({ versions }: EndpointView): string[] {
  const types = new Map<string, string[]>();
  for (const { type, schema_version, newest_version, pinned } of versions) {
    const newest = schema_version < newest_version ? `the newest is ${newest_version}` : 'the newest';
    const heading = `Version ${schema_version} (${pinned ? 'pinned; ' : ''}${newest})`;
    types.set(heading, [...(types.get(heading) ?? []), type]);
  }
  return [...types].map(([heading, names]) => `${heading} of ${names.join(', ')}`);
}

export function EndpointSettings({ endpoint }: { endpoint: EndpointView }) {
  const { batch, ordering, rate_limit_per_second: rate, previous_secrets_expire_at: overlapEnd } = endpoint;
  const tls = [endpoint.has_client_certificate && 'Client certificate', endpoint.has_private_ca && 'Private CA'];
  return (
    <Panel title="Settings">
      <SimpleGrid cols={{ md: 2 }} style={{ alignItems: 'start' }}>
        <Facts
          rows={{
            Id: <Copyable text={endpoint.id} name="endpoint id" />,
            Events: describeTypes(endpoint),
            Stores: describeScope(endpoint),
            Filter: endpoint.filter && <Mono>{endpoint.filter}</Mono>,
            Payload: PAYLOADS[endpoint.payload],
            "Platform's own object": endpoint.platform_object && 'Added',
            Template: endpoint.template?.content_type,
            Method: endpoint.method !== 'POST' && endpoint.method,
            Gets: endpoint.versions.length > 0 && versionLines(endpoint).map((line) => <div key={line}>{line}</div>),
            'Pinned versions': listed(endpoint.schema_versions, ' v'),
            'Withheld fields': endpoint.withheld_fields.join(', '),
            Signature: SCHEMES[endpoint.signature_scheme],
            'Signature headers': listed(endpoint.signature_headers, ': '),
            'Public key': endpoint.public_key && <Copyable text={endpoint.public_key} name="public key" />,
            'Old secret signs until': overlapEnd && <Time at={overlapEnd} />,
            Authentication: endpoint.auth_type && AUTHS[endpoint.auth_type],
            Headers: Object.keys(endpoint.headers).join(', '),
            TLS: tls.filter(Boolean).join(', '),
          }}
        />
        <Facts
          rows={{
            Retries: endpoint.retry_schedule_seconds.map(span).join(', ') || 'None',
            'Retried on': RETRY_ON[endpoint.retry_on],
            Timeout: milliseconds(endpoint.timeout_ms),
            Limits: `${endpoint.max_concurrency} at a time${rate ? `, ${digits(rate)} a second` : ''}`,
            Ordering: ordering !== 'none' && ORDERINGS[ordering],
            'After a failure': ordering !== 'none' && ON_FAILURE[endpoint.ordering_on_failure],
            Batches:
              batch &&
              `Up to ${batch.max_events} events, ${digits(batch.max_bytes)} bytes or ${milliseconds(batch.max_wait_ms)}`,
            Compression: endpoint.compression !== 'none' && COMPRESSIONS[endpoint.compression],
            'Alerts go to': endpoint.notify_emails.join(', '),
            Created: <Time at={endpoint.created_at} />,
          }}
        />
      </SimpleGrid>
    </Panel>
  );
}
