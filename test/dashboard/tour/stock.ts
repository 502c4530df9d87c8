import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { clientOf, rejectedWith } from '../../api/client.js';
import { range } from '../../flows/subscribe.js';
import { eventually, kcat, receive, type Installation } from '../../rig/index.js';
import { KEYS, RECORDING, wooCommerce } from '../../shops/watch/woocommerce.js';

export const STORE = 'toured';
const LONG_NAME = 'Hanseatische Kaffeerösterei und Teehandelsgesellschaft '.repeat(3).trim();

export const fresh = () => `t${randomBytes(4).toString('hex')}`;

const ORDER = RECORDING.steps
  .flatMap(({ webhooks }) => webhooks)
  .findLast(({ headers }) => headers['x-wc-webhook-topic'] === 'order.created').body;

/** The kinds of work that are under way, and a text that changes whenever some has been done. */
const PROGRESS = `
  SELECT ARRAY(
      SELECT 'jobs' FROM jobs WHERE status = 'running' AND due_at < now() + interval '1 hour'
      UNION SELECT 'commands' FROM commands
      UNION SELECT 'deliveries' FROM deliveries WHERE status IN ('pending', 'held')
      UNION SELECT 'rejections' FROM rejected r
      WHERE successor_id IS NOT NULL AND NOT EXISTS (SELECT FROM rejected WHERE id = r.successor_id)) AS open,
    concat_ws(' ', (SELECT max(updated_at) FROM deliveries), (SELECT count(*) FROM jobs), (SELECT count(*) FROM rejected),
      (SELECT count(*) FROM source_syncs)) AS state`;

/** Something for every button to act on. A tour uses things up, so they are made again before each page. */
export async function stockOf(cw: Installation) {
  const root = clientOf(cw);
  const [refuser, shop] = await Promise.all([receive(() => 400), wooCommerce()]);
  // A shop can have only one source in a store.
  const shopUrl = () => new URL(fresh(), shop.url).href;
  await root.post('/v1/stores', { id: STORE, name: LONG_NAME, account_id: 'a'.repeat(60) });
  const addEndpoint = (type: string) =>
    root.post('/v1/endpoints', {
      url: refuser.url,
      description: LONG_NAME,
      store_ids: [STORE],
      event_types: [type],
      template: { body: '{{ data | json }}' },
    });
  const endpoint = await addEndpoint('order.placed');
  const count = async (rows: string) => (await cw.sql(`SELECT count(*) FROM ${rows}`))[0].count;

  async function failure(type = 'order.placed', order = ORDER) {
    const { body } = await cw.publish(`{"type":"${type}","store_id":"${STORE}","data":{"object":${order}}}`);
    return eventually(async () => (await root.get(`/v1/deliveries?status=failed&event_id=${body.id}`)).data[0].id);
  }

  /** Of an order of its own, or its story would have every failure of the tour. */
  async function failedEvent() {
    const order = ORDER.replace(/"id":\s*\d+/, `"id":"${fresh()}"`);
    return (await root.get(`/v1/deliveries/${await failure('order.placed', order)}`)).event_id;
  }

  async function rejection() {
    const value = JSON.stringify({ type: 'order.placed', store_id: 'mistyped', data: { mark: fresh() } });
    await kcat.produce(cw.brokers, cw.topic('inbox'), [value]);
    return rejectedWith(cw, value);
  }

  async function source() {
    const fields = { platform: 'woocommerce', store_id: STORE, name: LONG_NAME, api_url: shopUrl(), credentials: KEYS };
    const { id } = await root.post('/v1/sources', {
      ...fields,
      rate_limit_per_second: 1000,
      sync_interval_seconds: null,
    });
    await cw.sql(
      `INSERT INTO source_syncs (id, source_id, scheduled, since, kinds, kind, leased_until)
       VALUES ('job_' || $1, $1, true, now(), '{order}', 'order', now() + interval '1 day')`,
      [id],
    );
    return id;
  }

  const failures = async () => {
    const missing = 3 - (await count(`deliveries WHERE status = 'failed' AND endpoint_id = '${endpoint.id}'`));
    await Promise.all(range(Math.max(0, missing)).map(() => failure()));
  };
  const waitingJob = () =>
    cw.sql(
      `INSERT INTO jobs (id, kind, actor, store_ids, work, per_second, total, due_at)
       VALUES ($1, 'replay', $2, $3, '{}', 1, 1, now() + interval '1 day')`,
      [`job_${fresh()}`, LONG_NAME, [STORE]],
    );
  await Promise.all([failures(), rejection(), source(), root.post('/v1/keys', { role: 'viewer', name: LONG_NAME })]);

  /** By route. Each gives the address of what it has made, unless the page is a list. */
  const makers: Record<string, () => Promise<string | void>> = {
    deliveries: failures,
    'deliveries/:id': async () => `/deliveries/${await failure()}`,
    'events/:id': async () => `/events/${await failedEvent()}`,
    story: async () => `/story?event_id=${await failedEvent()}`,
    'endpoints/:id': async () => {
      const type = `order.${fresh()}`;
      const { id } = await addEndpoint(type);
      await failure(type);
      return `/endpoints/${id}`;
    },
    'endpoints/:id/edit': async () => `/endpoints/${endpoint.id}/edit`,
    'catalogue/:type/:version': async () => {
      const { type } = await root.post('/v1/event-types', { type: `toured.${fresh()}`, schema: { type: 'object' } });
      return `/catalogue/${type}/1`;
    },
    jobs: async () => void (await waitingJob()),
    rejected: async () => void (await Promise.all([rejection(), rejection()])),
    'rejected/:id': async () => `/rejected/${await rejection()}`,
    'sources/:id': async () => `/sources/${await source()}`,
  };

  let progress: string | undefined;
  return {
    prepare: async (route: string) => (await makers[route]?.()) ?? `/${route}`,

    /** What to enter into an empty field, by its label. */
    samples: (): Record<string, string> => ({
      Id: fresh(),
      Name: LONG_NAME,
      Type: `toured.${fresh()}`,
      Example: '{}',
      URL: refuser.url,
      'Receiver URL': refuser.url,
      'Shop URL': shopUrl(),
      Store: STORE,
      'Consumer key': KEYS.consumer_key,
      'Consumer secret': KEYS.consumer_secret,
      "Cartwire's address": cw.ingestUrl,
      'Email address': 'nobody@example.com',
    }),

    /** Waits until all that the last action has set off is in the log. Says whether that has changed since the last call. */
    async calm(): Promise<boolean> {
      const before = progress;
      for (const deadline = Date.now() + 30_000; ; await sleep(20)) {
        const [{ open, state }] = await cw.sql(PROGRESS);
        if (open.length === 0) return (progress = state) !== before;
        if (Date.now() > deadline) throw new Error(`Still open: ${open.join()}`);
      }
    },

    close: () => Promise.all([refuser.close(), shop.close()]),
  };
}
