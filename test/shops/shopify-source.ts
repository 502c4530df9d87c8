import { GraphQLError } from 'graphql';
import { eventually, type Installation } from '../rig/index.js';
import { newSource, newStore, SECRET, summary } from './harness.js';
import * as api from './shopify/nodes.js';
import { adminSchema } from './shopify/schema.js';
import { CLIENT, PERMANENT_TOKEN, standInStore } from './shopify/store.js';
import * as sent from './shopify/webhooks.js';
import { signedBy } from './signing.js';

export function shopifyTests(installed: () => Installation, closing: { close(): unknown }[]) {
  let schema;

  async function connect(nodes, settings = {}) {
    const shop = await standInStore(await (schema ??= adminSchema()), nodes);
    closing.push(shop);
    const store = await newStore(installed(), closing);
    const access = { api_url: shop.url, credentials: CLIENT, ...settings };
    return { shop, store, source: await newSource(installed(), 'shopify', store.id, access) };
  }

  async function sync(source, since = '2026-03-01T00:00:00Z') {
    const path = `/v1/sources/${source.id}/syncs`;
    const started = await installed().api('POST', path, { since });
    expect(started.status).toBe(202);
    await eventually(async () => expect((await installed().api('GET', path)).body.data[0].status).toBe('done'));
  }

  test.concurrent(
    'one call connects it, its orders come with payments, and a sync adds only what was missed',
    async () => {
      const { shop, store, source } = await connect([api.orderNode(1)]);
      const ingest_url = 'https://hooks.example.com';
      const connected = await installed().api('POST', `/v1/sources/${source.id}/connect`, { ingest_url });
      expect(connected.body).toMatchObject({
        ok: true,
        missing_permissions: [],
        webhooks: { created: { length: 11 } },
      });

      const body = JSON.stringify(sent.orderWebhook(1));
      expect((await source.post(body, signedBy.shopify('a wrong secret', body, 'orders/create'))).status).toBe(401);
      await source.post(body, signedBy.shopify(CLIENT.client_secret, body, 'orders/create'));
      const [placed] = await store.received(2);
      expect(placed!.data.object.payments).toMatchObject([{ transaction_id: 'pay-31', amount: '63.80' }]);
      await sync(source);
      await store.received(2);

      const refunds = [api.refundNode(51, [11], [api.transactionNode(32, 'REFUND', '19.8')])];
      shop.nodes = [api.orderNode(1, { refunds, updatedAt: '2026-03-04T09:00:00Z' })];
      await sync(source);
      expect(summary(await store.received(4))).toEqual(
        ['paid', 'placed', 'refunded', 'updated'].map((s) => `order.${s} 1`),
      );
      expect(shop.faults).toEqual([]);
    },
  );

  test.concurrent('an order that the app may not see is not deleted, and hides no change of another', async () => {
    const { shop, store, source } = await connect([api.orderNode(1), api.orderNode(2)]);
    shop.scopes = shop.scopes.filter((scope) => scope !== 'read_all_orders');
    await sync(source);
    await store.received(4);
    shop.nodes = [api.orderNode(2, { note: 'Ring twice' })];
    await sync(source, new Date().toISOString());
    expect(summary((await store.received(5)).slice(4))).toEqual(['order.updated 2']);

    // Nor does one that Shopify fails on.
    const note = () => Promise.reject(new GraphQLError('Oops', { extensions: { code: 'INTERNAL_SERVER_ERROR' } }));
    shop.nodes = [api.orderNode(1, { note }), api.orderNode(2, { note: 'Knock' })];
    await sync(source, new Date().toISOString());
    expect(summary((await store.received(6)).slice(5))).toEqual(['order.updated 2']);
  });

  test.concurrent('a location that stops stocking an item has none of it', async () => {
    const stocked = (...locations) => {
      const inventoryLevels = locations.map((location) => api.levelNode(location, 5));
      return [api.productNode(1, [api.variantNode(1, 5, { inventoryLevels })])];
    };
    const { shop, store, source } = await connect(stocked(1, 2));
    await sync(source);
    await store.received(3);
    shop.nodes = stocked(1);
    await sync(source);
    await sync(source);
    expect((await store.received(4))[3]).toMatchObject({
      type: 'inventory.updated',
      data: { object: { id: '9001', location_id: '2', quantity: 0, in_stock: false } },
    });
  });

  test.concurrent('a product with more variants than its webhook holds comes whole', async () => {
    const { store, source } = await connect([
      api.productNode(
        1,
        api.many(120, (id) => api.variantNode(id)),
      ),
    ]);
    await source.send(sent.productWebhook(1, Array(120).fill(5)), 'products/create');
    const [created] = await store.received(1);
    expect(created!.data.object).toMatchObject({ stock_quantity: 600, variants: { 119: { sku: 'CUP-120' } } });
  });

  test.concurrent.each([
    ['hides the order', { nodes: [] }],
    [
      'is behind its webhook',
      { nodes: [api.orderNode(1, { updatedAt: api.MADE, displayFinancialStatus: 'PENDING' })] },
    ],
    ['may not show the customer', { scopes: ['read_orders'] }],
    ['refuses the token', { tokens: [] }],
  ])('a webhook is told as it came where the API %s', async (_, state) => {
    const credentials = { type: 'bearer', token: PERMANENT_TOKEN };
    const { shop, store, source } = await connect([api.orderNode(1)], { credentials });
    Object.assign(shop, state);
    await source.send(sent.orderWebhook(1), 'orders/create');
    const [first] = await store.received(2);
    expect(first!.data.object).toMatchObject({ payment_status: 'paid', payments: null, customer: { id: '5' } });
  });

  test.concurrent("a source of Shopify's own objects passes the webhook on, and a sync finds nothing new", async () => {
    const { store, source } = await connect([api.orderNode(1)], { payload: 'platform' });
    await source.send(sent.orderWebhook(1), 'orders/create');
    expect((await store.received(2))[0]!.data.object).toEqual(sent.orderWebhook(1));
    await sync(source);
    await store.received(2);
  });

  test.concurrent('requests under privacy law are answered, and reach receivers with ids alone', async () => {
    const { store, source } = await connect([]);
    const shop = { shop_id: 1, shop_domain: 'cups.myshopify.com' };
    const customer = { id: 5, email: 'ida@example.com', phone: '+4940123456' };
    const request = { ...shop, customer, orders_requested: [1], data_request: { id: 9 } };
    expect((await source.send(request, 'customers/data_request')).status).toBe(200);
    expect((await source.send(shop, 'shop/redact')).status).toBe(200);
    expect((await source.send({ ...shop, customer, orders_to_redact: [1] }, 'customers/redact')).status).toBe(200);
    const named = { ...shop, shop_id: '1' };
    expect(Object.fromEntries((await store.received(3)).map(({ type, data }) => [type, data.object]))).toEqual({
      'customers.data_request': { ...named, customer: { id: '5' }, orders_requested: ['1'], data_request: { id: '9' } },
      'customers.redact': { ...named, customer: { id: '5' }, orders_to_redact: ['1'] },
      'shop.redact': named,
    });
  });

  test.concurrent(
    "customers/redact erases the customer and the named orders in the source's stores, once",
    async () => {
      const cw = installed();
      const [home, till, other] = await Promise.all([1, 2, 3].map(() => newStore(cw, closing)));
      const source = await newSource(cw, 'shopify', home.id, { store_map: { pos: till.id, '*': home.id } });
      const stranger = await newSource(cw, 'shopify', other.id);
      const unpaid = (id, more) => sent.orderWebhook(id, { financial_status: 'pending', ...more });
      await source.send(sent.customerWebhook(5), 'customers/create');
      await source.send(unpaid(1, { source_name: 'pos' }), 'orders/create');
      await source.send(unpaid(2, { customer: null }), 'orders/create');
      await source.send(unpaid(3, { customer: sent.customerWebhook(6) }), 'orders/create');
      await stranger.send(unpaid(1, {}), 'orders/create');
      const log = async () => {
        const rows = await cw.sql(
          `SELECT type || ' ' || entity_id || CASE WHEN erased_at IS NULL THEN '' ELSE ' erased' END AS row
         FROM events WHERE store_id = ANY($1) ORDER BY 1`,
          [[home.id, till.id, other.id]],
        );
        return rows.map(({ row }) => row);
      };
      await eventually(async () => expect(await log()).toHaveLength(5));

      // Neither an order under this topic nor a publisher's event of this type is a request.
      await source.send(unpaid(3, { customer: sent.customerWebhook(6) }), 'customers/redact');
      const object = { id: '7', customer: { id: '6' }, orders_to_redact: ['3'] };
      await cw.publish({ type: 'customers.redact', store_id: home.id, data: { object } });
      const request = { shop_id: 1, customer: { id: 5, email: 'ida@example.com' }, orders_to_redact: [2] };
      const body = JSON.stringify(request);
      const headers = signedBy.shopify(SECRET, body, 'customers/redact');
      await Promise.all([1, 2].map(() => source.post(body, headers)));
      const jobs = async () => (await cw.api('GET', '/v1/jobs')).body.data.filter(({ actor }) => actor === source.id);
      await eventually(async () =>
        expect(await jobs()).toMatchObject([{ kind: 'erase', status: 'done', affected: 3 }]),
      );
      expect((await log()).filter((row) => !/^customers.redact [67]$/.test(row))).toEqual([
        'customer.created 5 erased',
        'customers.redact 5',
        'order.placed 1',
        'order.placed 1 erased',
        'order.placed 2 erased',
        'order.placed 3',
      ]);
    },
  );
}
