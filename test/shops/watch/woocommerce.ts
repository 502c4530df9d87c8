import { randomUUID } from 'node:crypto';
import { receive, type Installation, type Received } from '../../rig/index.js';
import { readRecordings } from '../../shop-day/recording.js';
import { movedToNow, recordedShop } from '../recorded-shop.js';
import { signedBy } from '../signing.js';

export const RECORDING = movedToNow(readRecordings().find(({ platform }) => platform === 'woocommerce')!);
export const KEYS = { type: 'consumer_key', consumer_key: 'ck_writes', consumer_secret: 'cs_secret' };

/** As WooCommerce 11.0.1 refuses a key. */
const refusal = (message: string) => [
  401,
  { code: 'woocommerce_rest_authentication_error', message, data: { status: 401 } },
];

/**
 * The recorded WooCommerce, with a list of webhooks that requests change. It knows the keys `ck_writes` and `ck_reads`,
 * and answers in any folder.
 */
export async function wooCommerce() {
  const recorded = await recordedShop(RECORDING);
  const shop = { webhooks: [], hangs: false, down: false, mayReach: 'http://127.0.0.1:', recorded };
  let lastId = 0;

  function answerTo({ method, url, headers, body }: Received) {
    const key = /ck_\w+/.exec(url + headers.authorization)?.[0];
    if (key !== 'ck_writes' && key !== 'ck_reads') return refusal('Consumer key is invalid.');
    if (key === 'ck_reads' && method !== 'GET') return refusal('The API key provided does not have write permissions.');
    const [route, id] = /\/webhooks(?:\/(\w+))?/.exec(url) ?? [];
    if (!route) return /\?per_page=1&_fields=id/.test(url) ? [200, []] : undefined;
    if (id === 'batch') {
      const { delete: ids = [] } = JSON.parse(body.toString());
      shop.webhooks = shop.webhooks.filter((one) => !ids.includes(one.id));
      return [200, ids.length > 0 ? { delete: ids.map((id) => ({ id })) } : []];
    }
    if (method === 'GET') return [200, shop.webhooks.map((one) => ({ ...one, secret: undefined }))];
    const webhook = shop.webhooks.find((one) => one.id === Number(id)) ?? { id: ++lastId, status: 'active' };
    Object.assign(webhook, JSON.parse(body.toString() || '{}'));
    shop.webhooks = [...shop.webhooks.filter((one) => one !== webhook), webhook];
    return [id ? 200 : 201, { ...webhook, secret: undefined }];
  }

  const server = await receive(async (request, response) => {
    if (shop.hangs) return;
    if (shop.down) return void response.writeHead(503).end('<h1>Briefly unavailable for maintenance</h1>');
    const own = answerTo(request);
    // WooCommerce pings a new webhook before it answers. Like WordPress, this one sends only where it is allowed to.
    const { id, delivery_url } = own?.[0] === 201 ? own[1] : {};
    if (delivery_url?.startsWith(shop.mayReach))
      await fetch(delivery_url, { method: 'POST', body: `webhook_id=${id}` });
    if (own) return void response.writeHead(own[0]).end(JSON.stringify(own[1]));
    const answer = await fetch(recorded.url + request.url.replace(/^\/\w+(?=\/wp-json\/)/, ''));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });

  return Object.assign(shop, {
    url: server.url + RECORDING.apiPath,
    requests: server.requests,
    topics: () =>
      shop.webhooks
        .filter(({ status }) => status === 'active')
        .map(({ topic }) => topic)
        .sort(),

    /** Sends the day's first order through the webhook that the shop has for it. */
    async placeOrder(): Promise<number> {
      const isOrder = ({ headers }) => headers['x-wc-webhook-topic'] === 'order.created';
      recorded.step = RECORDING.steps.findIndex(
        ({ expected, webhooks }) => expected.some(([type]) => type === 'order.placed') && webhooks.some(isOrder),
      );
      const { body } = RECORDING.steps[recorded.step].webhooks.findLast(isOrder);
      const { delivery_url, secret, topic } = shop.webhooks.find(({ topic }) => topic === 'order.created');
      return (await fetch(delivery_url, { method: 'POST', body, headers: signedBy.woocommerce(secret, body, topic) }))
        .status;
    },
    close: () => Promise.all([server.close(), recorded.close()]),
  });
}

/** A shop with a store and a source of its own, which is not yet connected. */
export async function newShop(cw: Installation, closing: { close(): unknown }[], more = {}) {
  const shop = await wooCommerce();
  closing.push(shop);
  const store_id = `s${randomUUID().slice(0, 8)}`;
  const owner = `${store_id}@shop.test`;
  await cw.api('POST', '/v1/stores', { id: store_id, name: store_id, notify_emails: [owner] });
  const fields = {
    platform: 'woocommerce',
    store_id,
    api_url: shop.url,
    credentials: KEYS,
    rate_limit_per_second: 1000,
  };
  const { status, body } = await cw.api('POST', '/v1/sources', { ...fields, ...more });
  expect([status, body.detail]).toEqual([201, undefined]);
  const path = `/v1/sources/${body.id}`;
  return {
    ...body,
    shop,
    owner,
    path,
    connect: async () => (await cw.api('POST', `${path}/connect`, { ingest_url: cw.ingestUrl })).body,
    health: async () => (await cw.api('GET', path)).body.health,
  };
}
