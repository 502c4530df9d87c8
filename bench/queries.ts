import { hash } from 'node:crypto';
import { deliveryIdFor, HOUR_MS } from '#contracts';
import type { Installation } from '../test/rig/index.js';
import { created, CUSTOMERS, entityOf, RARE_SOURCE, SKUS, STORES, SURNAMES, type Seeded } from './queries-seed.js';

const WARM_UPS = 2;
const SAMPLES = 20;

/** The scopes of the keys that are timed beside the admin token. */
const SCOPES = {
  store: { store_ids: ['store-3'] },
  'rare store': { store_ids: ['rare'] },
  account: { account_ids: ['account-1'] },
  partner: { partner_id: 'partner' },
};

export interface QueryTime {
  name: string;
  key: string;
  /** The items in its last answer; 1 for an answer that is no list. */
  rows: number;
  p50_ms: number;
  p95_ms: number;
}

/** A path for each sample. `n` is an event, spread over the month. */
type Paths = Record<string, (n: number) => string>;

const eventId = (n: number) => `evt_${hash('md5', String(n)).slice(0, 24)}`;
const hoursAgo = (hours: number) => new Date(Date.now() - hours * HOUR_MS).toISOString();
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

const search = (q: string | number, more = '') => `/v1/events?order=desc&q=${encodeURIComponent(q)}${more}`;
const customerOf = (n: number) => Number(entityOf(n)) % CUSTOMERS;

const SEARCHES: Paths = {
  'order number': (n) => search(`#w${entityOf(n)}`),
  email: (n) => search(`C${customerOf(n)}@example.com`),
  surname: (n) => search(`name${customerOf(n) % SURNAMES}`),
  'frequent surname': () => search('MÜLLER'),
  SKU: (n) => search(`sku-${Number(entityOf(n)) % SKUS}`),
  'SKU of most orders': () => search('box'),
  "SKU of other stores' orders": () => search('gift-wrap', '&store_id=store-7'),
  'tracking number': (n) => search(`1z${entityOf(n)}`),
  "an entity's id": (n) => search(entityOf(n)),
  "an event's id": (n) => search(eventId(n)),
  nothing: (n) => search(`missing-${n}`),
};

/** Searches and filters whose parts are frequent and seldom or never come together are the hardest for the index. */
const searchesForAdmin = ({ storeEndpoints, sharedEndpoint }: Seeded): Paths => ({
  'order number, oldest first': (n) => `/v1/events?q=w${entityOf(n)}`,
  'SKU of most orders before a time': (n) => search('box', `&created_before=${someTime(n)}`),
  'SKU of most orders and a rare type': () => search('box', '&type=*.rare'),
  'events of a rare suffix': () => '/v1/events?order=desc&type=*.rare',
  'events of a rare source': () => `/v1/events?order=desc&source_id=${RARE_SOURCE}`,
  'events of an endpoint': () => `/v1/events?order=desc&endpoint_id=${sharedEndpoint}`,
  'events of a rare endpoint': () => `/v1/events?order=desc&endpoint_id=${storeEndpoints[STORES]}`,
  'events of an endpoint and a type that it never gets': () =>
    `/v1/events?endpoint_id=${sharedEndpoint}&type=product.*`,
  'deliveries of a rare suffix': () => '/v1/deliveries?type=*.rare',
  'failed of a rare suffix': () => '/v1/deliveries?status=failed&type=*.rare',
  'failed of a frequent suffix': () => '/v1/deliveries?status=failed&type=*.updated',
  'deliveries of an endpoint and a type before a time': (n) =>
    `/v1/deliveries?endpoint_id=${sharedEndpoint}&type=order.updated&until=${someTime(n)}`,
  'deliveries of an endpoint and a type that it never gets': () =>
    `/v1/deliveries?endpoint_id=${sharedEndpoint}&type=product.updated`,
  'deliveries of an endpoint and a store that it never gets': () =>
    `/v1/deliveries?endpoint_id=${storeEndpoints[3]}&store_id=store-4`,
});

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

/** Times the searches, or every other list, filter and chart, over a seeded and indexed log, one request at a time. */
export async function timeQueries(cw: Installation, seeded: Seeded, group: 'searches' | 'lists'): Promise<QueryTime[]> {
  const queries: QueryTime[] = [];
  const timeAll = async (key: string, settings: object | undefined, paths: Paths) => {
    const { token } = settings ? await created<{ token: string }>(cw, '/v1/keys', settings) : cw;
    for (const [name, pathOf] of Object.entries(paths))
      queries.push({ name, key, ...(await time(cw, token, pathOf, seeded.events)) });
  };
  const isSearch = group === 'searches';
  const common = isSearch ? SEARCHES : FOR_EVERY_KEY;
  await timeAll('admin', undefined, { ...common, ...(isSearch ? searchesForAdmin : forAdmin)(seeded) });
  // Only an operator's search takes emails and surnames, and only a viewer's answers are masked.
  for (const [key, scope] of Object.entries(SCOPES))
    await timeAll(key, { role: isSearch && key !== 'store' ? 'operator' : 'viewer', ...scope }, common);
  if (isSearch) {
    const endpointKey = { role: 'viewer', endpoint_id: seeded.storeEndpoints[STORES] };
    await timeAll('rare endpoint', endpointKey, { 'first page': () => '/v1/events' });
  }
  return queries;
}
