import { hash } from 'node:crypto';
import { deliveryIdFor } from '#contracts';
import type { Installation } from '../test/rig/index.js';
import { created, entityOf, seedLog, STORES, type Seeded } from './queries-seed.js';

const WARM_UPS = 2;
const SAMPLES = 20;

/** The admin token's scope, and those of the viewer keys. */
const SCOPES = {
  admin: {},
  store: { store_ids: ['store-3'] },
  'rare store': { store_ids: ['rare'] },
  account: { account_ids: ['account-1'] },
  partner: { partner_id: 'partner' },
};

export interface QueryTime {
  name: string;
  key: keyof typeof SCOPES;
  /** The items in its last answer; 1 for an answer that is no list. */
  rows: number;
  p50_ms: number;
  p95_ms: number;
}

/** A path for each sample. `n` is an event, spread over the month. */
type Paths = Record<string, (n: number) => string>;

const eventId = (n: number) => `evt_${hash('md5', String(n)).slice(0, 24)}`;
const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3600_000).toISOString();
const someTime = (n: number) => hoursAgo(n % 670);

const FOR_EVERY_KEY: Paths = {
  overview: () => '/v1/overview',
  'chart of a day': () => '/v1/stats',
  'chart of an hour': () => `/v1/stats?since=${hoursAgo(1)}`,
  'chart of a month': () => `/v1/stats?since=${hoursAgo(720)}`,
  deliveries: () => '/v1/deliveries',
  'deliveries of a rare type': () => '/v1/deliveries?type=invoice.rare',
  'deliveries of an entity': (n) => `/v1/deliveries?entity_id=${entityOf(n)}`,
  failed: () => '/v1/deliveries?status=failed',
  'failed in 24 hours': () => `/v1/deliveries?status=failed&failed_since=${hoursAgo(24)}`,
  'failed with a rare code': () => '/v1/deliveries?status=failed&status_code=418',
  'count of failed': () => '/v1/deliveries/count?status=failed',
  'newest events': () => '/v1/events?order=desc',
  'feed from a time': (n) => `/v1/events?created_after=${someTime(n)}`,
  'events of a rare type': () => '/v1/events?type=invoice.rare',
  'events of an entity': (n) => `/v1/events?order=desc&entity_id=${entityOf(n)}`,
  endpoints: () => '/v1/endpoints',
  rejected: () => '/v1/rejected?status=open',
};

const forAdmin = ({ storeEndpoints, sharedEndpoint }: Seeded): Paths => ({
  'overview of an endpoint': () => `/v1/overview?endpoint_id=${sharedEndpoint}`,
  'chart of an endpoint': () => `/v1/stats?endpoint_id=${sharedEndpoint}&since=${hoursAgo(168)}`,
  'deliveries before a time': (n) => `/v1/deliveries?until=${someTime(n)}`,
  'deliveries of an event': (n) => `/v1/deliveries?event_id=${eventId(n)}&status=delivered`,
  'deliveries of an endpoint': () => `/v1/deliveries?endpoint_id=${sharedEndpoint}`,
  'deliveries of a rare endpoint': () => `/v1/deliveries?endpoint_id=${storeEndpoints[STORES]}`,
  'deliveries of a rare endpoint and a type': () =>
    `/v1/deliveries?endpoint_id=${storeEndpoints[STORES]}&type=order.updated`,
  'deliveries of an endpoint and a rare type': () => `/v1/deliveries?endpoint_id=${sharedEndpoint}&type=invoice.rare`,
  'deliveries of an endpoint and a rare store': () => `/v1/deliveries?endpoint_id=${sharedEndpoint}&store_id=rare`,
  'deliveries of a type': () => '/v1/deliveries?type=order.paid',
  'deliveries of a rare kind': () => '/v1/deliveries?type=invoice.*',
  'deliveries with a code never seen': () => '/v1/deliveries?status_code=202',
  delivered: () => '/v1/deliveries?status=delivered',
  held: () => '/v1/deliveries?status=held',
  'failed or retrying': () => '/v1/deliveries?status=failed,retrying',
  'failed without an answer': () => '/v1/deliveries?status=failed&status_code=0',
  'failed of a rare type': () => '/v1/deliveries?status=failed&type=invoice.rare',
  'failed of a rare store': () => '/v1/deliveries?status=failed&store_id=rare',
  'failed by every filter': (n) =>
    `/v1/deliveries?status=failed&failed_since=${hoursAgo(24)}&type=order.updated&status_code=500&endpoint_id=${sharedEndpoint}&store_id=store-${n % STORES}`,
  'one delivery': (n) => `/v1/deliveries/${deliveryIdFor(eventId(n), storeEndpoints[n % STORES]!)}`,
  'one event': (n) => `/v1/events/${eventId(n)}`,
  "an event's matches": (n) => `/v1/events/${eventId(n)}/matches`,
  'events before a time': (n) => `/v1/events?order=desc&created_before=${someTime(n)}`,
  'events of a type and a store': (n) => `/v1/events?order=desc&type=order.paid&store_id=store-${n % STORES}`,
  'events of a kind': () => '/v1/events?order=desc&type=order.*',
  'events of a rare kind': () => '/v1/events?order=desc&type=invoice.*',

  'rejected with a code never seen': () => '/v1/rejected?code=conflict',
});

async function time(cw: Installation, token: string, pathOf: Paths[string], events: number) {
  const times = [];
  let rows = 0;
  for (let sample = 0; sample < WARM_UPS + SAMPLES; sample++) {
    // Even and no multiple of 97: an event that was matched, and is not of the rare store.
    const path = pathOf(Math.floor((events * ((sample * 0.618) % 1)) / 194) * 194 + 2);
    const startedAt = performance.now();
    const reply = await cw.api('GET', path, undefined, token);
    times.push(performance.now() - startedAt);
    if (reply.status !== 200) throw new Error(`GET ${path} answered ${reply.status}: ${reply.text}`);
    const { data } = reply.body as { data?: unknown };
    rows = Array.isArray(data) ? data.length : 1;
  }
  const sorted = times.slice(WARM_UPS).sort((a, b) => a - b);
  const at = (share: number) => Math.round(sorted[Math.ceil(share * SAMPLES) - 1]! * 10) / 10;
  return { rows, p50_ms: at(0.5), p95_ms: at(0.95) };
}

/** Times every list, filter and chart over a seeded log, one request at a time. */
export async function timeQueries(cw: Installation, seeded: Seeded): Promise<QueryTime[]> {
  const queries: QueryTime[] = [];
  for (const key of Object.keys(SCOPES) as QueryTime['key'][]) {
    const { token } =
      key === 'admin' ? cw : await created<{ token: string }>(cw, '/v1/keys', { role: 'viewer', ...SCOPES[key] });
    for (const [name, pathOf] of Object.entries({ ...FOR_EVERY_KEY, ...(key === 'admin' && forAdmin(seeded)) }))
      queries.push({ name, key, ...(await time(cw, token, pathOf, seeded.events)) });
  }
  return queries;
}

/** `cw` has an empty log and a running API. */
export async function benchQueries(
  cw: Installation,
  options: { attempts: number },
): Promise<{ events: number; attempts: number; queries: QueryTime[] }> {
  const seeded = await seedLog(cw, options.attempts);
  return { events: seeded.events, attempts: seeded.attempts, queries: await timeQueries(cw, seeded) };
}
