import { Agent } from 'undici';
import { DTOS, sourceOptions } from '#contracts';
import { ADAPTERS, mentionsIn, observe, observeEntity } from '#shops';
import { ShopHttp } from '../../libs/shops/src/api/shop-http.js';
import * as api from './shopify/nodes.js';
import { adminSchema } from './shopify/schema.js';
import { CLIENT, PERMANENT_TOKEN, standInStore } from './shopify/store.js';
import * as sent from './shopify/webhooks.js';

const { bag, many } = api;
const LONG_AGO = new Date(0);
const dispatcher = new Agent();
const stores = [];
let schema;

beforeAll(async () => void (schema = await adminSchema()), 180_000);
afterAll(() => dispatcher.close());
afterEach(() => {
  const used = stores.splice(0);
  for (const store of used) store.close();
  expect(used.flatMap(({ faults }) => faults)).toEqual([]);
});

async function open(nodes = [], credentials = CLIENT) {
  const store = await standInStore(schema, nodes);
  stores.push(store);
  const http = new ShopHttp(dispatcher, 'test', { max_concurrency: 4, rate_limit_per_second: 1000 });
  return { store, shop: ADAPTERS.shopify.connect(http, store.url, credentials) };
}

const sourceWith = (payload) => ({
  id: 'src_1',
  platform: 'shopify',
  store_id: 'main',
  options: sourceOptions.parse({ payload, metadata_keys: ['pickup_point', 'tags', 'absent'] }),
  secrets: { secret: '' },
});
const seenIn = (kind, entity, payload = 'dto') => observeEntity(sourceWith(payload), kind, entity, { evidence: [] });
const dtoIn = (seen) => DTOS[seen.kind].parse(JSON.parse(seen.data).object);

function heard(topic, body, payload = 'dto') {
  const message = { body: Buffer.from(JSON.stringify(body)), headers: { 'x-shopify-topic': topic } };
  return observe(sourceWith(payload), mentionsIn(sourceWith(payload), message)[0]);
}

describe('a webhook and the API agree', () => {
  const repayment = (amount) => [api.transactionNode(32, 'REFUND', amount)];
  const refundShippingLines = [{ subtotalAmountSet: bag('4.0'), taxAmountSet: bag('0.4') }];

  test.each([
    ['that is paid', {}, {}],
    [
      'that is on hold after a part has left',
      { displayFulfillmentStatus: 'ON_HOLD', fulfillments: [42, 41].map((id) => api.fulfillmentNode(id, [11])) },
      { fulfillment_status: 'partial', fulfillments: [41, 42].map(sent.fulfillmentWebhook) },
    ],
    [
      'with a refund of goods and shipping',
      {
        displayFinancialStatus: 'PARTIALLY_REFUNDED',
        refunds: [api.refundNode(51, [11], repayment('24.2'), { refundShippingLines })],
      },
      { financial_status: 'partially_refunded', refunds: [sent.refundWebhook(51, '24.20', true)] },
    ],
    ['that is edited', { refunds: [api.refundNode(51, [11], [])] }, { refunds: [sent.refundWebhook(51)] }],
    [
      'that is cancelled',
      { cancelledAt: api.CHANGED, displayFinancialStatus: 'VOIDED', displayFulfillmentStatus: 'RESTOCKED' },
      { cancelled_at: api.CHANGED, financial_status: 'voided', fulfillment_status: 'restocked' },
    ],
  ])('on an order %s, but for its payments', async (_, inApi, inWebhook) => {
    const { shop } = await open([api.orderNode(1, inApi)]);
    const entity = await shop.load('order', '1');
    const webhook = sent.orderWebhook(1, inWebhook);
    const [loaded, told] = [seenIn('order', entity), heard('orders/updated', webhook)];
    expect({ ...dtoIn(loaded), payments: null }).toEqual(dtoIn(told));
    const idsIn = ({ state }) => Object.values(state.steps).map((steps) => steps.map(({ id }) => id));
    expect(idsIn(loaded)).toEqual(idsIn(told));
    expect(loaded.state.imbalance).toBeUndefined();
    const asPlatform = heard('orders/updated', webhook, 'platform');
    expect(seenIn('order', entity, 'platform').state.fingerprint).toBe(asPlatform.state.fingerprint);
  });

  test('on a customer, a product and its stock', async () => {
    const { shop } = await open([api.customerNode(5), api.productNode(1)]);
    const [product] = await shop.loadMany('product', ['1']);
    const [level] = await shop.stockOf(product, async () => []);
    const stock = { inventory_item_id: 9001, location_id: 1, available: 5, updated_at: api.CHANGED };
    const customer = await shop.load('customer', '5');
    expect(seenIn('customer', customer).data).toBe(heard('customers/update', sent.customerWebhook(5)).data);
    expect(seenIn('product', product).data).toBe(heard('products/update', sent.productWebhook(1, [5])).data);
    expect(seenIn('inventory', level).data).toBe(heard('inventory_levels/update', stock).data);
  });

  test("on an untracked product of many variants, where Shopify's own object is passed on", async () => {
    const variants = many(101, (id) => api.variantNode(id, 0, { tracked: false }));
    const { shop } = await open([api.productNode(1, variants)]);
    const told = heard('products/update', sent.productWebhook(1, Array(101).fill(0)), 'platform');
    const entity = await shop.load('product', '1');
    expect(seenIn('product', entity, 'platform').state.fingerprint).toBe(told.state.fingerprint);
    expect(dtoIn(seenIn('product', entity))).toMatchObject({ stock_quantity: null, in_stock: null });
  });
});

describe('an order', () => {
  async function loaded(more) {
    const { shop } = await open([api.orderNode('18446744073709551615', more)]);
    const entity = await shop.load('order', '18446744073709551615');
    expect(entity.fields.json).toContain('{"id":18446744073709551615,');
    return dtoIn(seenIn('order', entity));
  }

  test("has all that booking needs, in the shop's currency", async () => {
    const repayment = api.transactionNode(35, 'REFUND', '19.8', { amountSet: bag('19.8', '21.5') });
    const order = await loaded({
      presentmentCurrencyCode: 'USD',
      displayFulfillmentStatus: 'PARTIALLY_FULFILLED',
      transactions: [
        api.transactionNode(31, 'SALE', '10.0', { gateway: 'gift_card', amountSet: bag('10.0', '11.0') }),
        api.transactionNode(32, 'SALE', '53.8', { status: 'FAILURE' }),
        api.transactionNode(33, 'AUTHORIZATION', '53.8'),
        api.transactionNode(34, 'CAPTURE', '53.8', { amountSet: bag('53.8', '59.0') }),
        repayment,
      ],
      fulfillments: [api.fulfillmentNode(41, [11]), api.fulfillmentNode(42, [11], { status: 'CANCELLED' })],
      refunds: [api.refundNode(51, [11], [repayment])],
    });
    const line = { line_id: '11', sku: 'CUP-11', quantity: 1 };
    expect(order).toMatchObject({
      id: '18446744073709551615',
      coupons: ['SPRING'],
      payments: [
        { transaction_id: 'pay-31', method: 'gift_card', amount: '10.00' },
        { transaction_id: 'pay-34', method: 'shopify_payments', amount: '53.80' },
      ],
      shipments: [{ id: '41', tracking: [{ number: 'T41', carrier: 'DHL' }], lines: [line] }],
      refunds: [
        { id: '51', amount: '19.80', tax_total: '1.80', reason: 'Chipped', lines: [{ ...line, total: '18.00' }] },
      ],
      refunded_total: '19.80',
    });
    expect(order.metadata).toEqual({ pickup_point: 'Kiosk 12', tags: 'gift, rush' });
  });

  test('that is paid in cash has what stayed in the till', async () => {
    const cash = { gateway: 'cash', paymentId: null };
    const order = await loaded({
      totalPriceSet: bag('63.78'),
      totalCashRoundingAdjustment: { paymentSet: bag('0.02') },
      transactions: [
        api.transactionNode(31, 'SALE', '69.98', { ...cash, amountRoundingSet: bag('0.02') }),
        api.transactionNode(32, 'CHANGE', '6.2', cash),
      ],
    });
    expect(order).toMatchObject({ total: '63.80', rounding_total: '0.02', payments: [{ amount: '63.80' }] });
  });

  test.each([
    ['20.0', 0],
    ['63.8', 1],
  ])('of 63.80 that got %s and has repaid it has %i payments in full', async (amount, count) => {
    const repayment = api.transactionNode(32, 'REFUND', amount);
    const transactions = [api.transactionNode(31, 'SALE', amount), repayment];
    const refunds = [api.refundNode(51, [], [repayment])];
    const { shop } = await open([api.orderNode(1, { displayFinancialStatus: 'REFUNDED', transactions, refunds })]);
    const { steps } = seenIn('order', await shop.load('order', '1')).state;
    expect([steps.paid.length, steps.refunded.length]).toEqual([count, 1]);
  });

  test('has every node of its long lists', async () => {
    const ids = many(130, (id) => id);
    const repayments = many(5, (id) => api.transactionNode(id, 'REFUND', '1.0'));
    const refundShippingLines = many(3, () => ({ subtotalAmountSet: bag('1.0'), taxAmountSet: bag('0.1') }));
    const orderAdjustments = many(4, () => ({ amountSet: bag('1.0'), taxAmountSet: bag('0.05') }));
    const order = await loaded({
      lineItems: ids.map((id) => api.lineNode(id)),
      shippingLines: many(3, (id) => api.rateNode(id, { isRemoved: id < 3, code: `rate-${id}` })),
      totalShippingPriceSet: bag('12.0'),
      fulfillments: [api.fulfillmentNode(41, ids)],
      refunds: [api.refundNode(51, ids, repayments, { refundShippingLines, orderAdjustments })],
    });
    expect(order.lines.map(({ id }) => Number(id))).toEqual(ids);
    expect(order.shipments[0].lines).toHaveLength(130);
    expect(order.refunds).toMatchObject([{ amount: '5.00', tax_total: '234.10', lines: { length: 130 } }]);
    expect(order).toMatchObject({ shipping_total: '4.00', shipping_method: { code: 'rate-3' } });
  });
});

describe('a sync', () => {
  test('gets every variant, and its stock at every location', async () => {
    const everywhere = { inventoryLevels: many(9, (location) => api.levelNode(location, 2)) };
    const variants = many(300, (id) => api.variantNode(id, 1, id === 200 ? everywhere : {}));
    const { shop } = await open([api.productNode(1, variants)]);
    const [listed] = (await shop.page('product', LONG_AGO)).entities;
    expect(dtoIn(seenIn('product', listed))).toMatchObject({ stock_quantity: 300, variants: { length: 300 } });
    expect(listed.fields.json).toBe((await shop.load('product', '1')).fields.json);
    expect(await shop.stockOf(listed, async () => [])).toHaveLength(308);
  });

  test.each([
    ['order', api.orderNode, 'read_inventory'],
    ['product', api.productNode, 'read_inventory'],
    ['product', api.productNode, 'read_locations'],
    ['customer', api.customerNode, 'read_inventory'],
  ])('pages through the changed %ss', async (kind, make, scope) => {
    const { store, shop } = await open([...many(60, (id) => make(id)), { ...make(61), updatedAt: api.MADE }]);
    store.scopes = ['read_orders', 'read_products', 'read_customers', scope];
    const since = new Date(api.CHANGED);
    const first = await shop.page(kind, since);
    const second = await shop.page(kind, since, first.next);
    expect([first.remaining, second.next]).toEqual([60, undefined]);
    expect([...first.entities, ...second.entities].map(({ fields }) => fields.id())).toEqual(many(60, String));
  });

  test('takes a missing order for deleted only where the app may see old orders', async () => {
    const { store, shop } = await open([api.orderNode(1)]);
    expect(await shop.loadMany('order', ['1', '2', 'no number'])).toHaveLength(1);
    expect(await shop.load('order', '2')).toBeUndefined();
    store.scopes = ['read_orders', 'read_products', 'read_customers'];
    await shop.missingPermissions();
    expect(await shop.loadMany('order', ['1', '2'])).toHaveLength(1);
    expect([await shop.mayHide('order'), await shop.mayHide('product')]).toEqual([true, false]);
  });

  test('waits for its points, and again when another process has spent them', async () => {
    const { store, shop } = await open(many(20, (id) => api.orderNode(id)));
    store.bucket = { points: 1000, size: 1000, perSecond: 5000, at: Date.now() };
    expect((await shop.page('order', LONG_AGO)).entities).toHaveLength(20);
    expect(store.counts.throttled).toBe(0);
    store.spentElsewhere = true;
    expect(await shop.loadMany('order', many(4, String))).toHaveLength(4);
    expect(store.counts.throttled).toBe(1);
  });
});

describe('access', () => {
  test('takes one token, and another when that is withdrawn or about to end', async () => {
    const { store, shop } = await open();
    await Promise.all([shop.probe(), shop.probe()]);
    expect(store.counts.grants).toBe(1);
    Object.assign(store, { tokens: [], tokenSeconds: 10 });
    await shop.probe();
    await shop.probe();
    expect(store.counts.grants).toBe(3);
  });

  test('works with a permanent token, and says why wrong credentials fail', async () => {
    const { store, shop } = await open([], { type: 'bearer', token: PERMANENT_TOKEN });
    await shop.probe();
    expect(store.counts).toMatchObject({ grants: 0, queries: 1 });
    const wrong = await open([], { ...CLIENT, client_secret: 'another' });
    await expect(wrong.shop.probe()).rejects.toThrow('invalid_client');
  });

  test('names the missing scopes, and never takes what they hide for absent', async () => {
    const { store, shop } = await open([api.orderNode(1), api.productNode(1)]);
    expect(await shop.missingPermissions()).toEqual([]);
    store.scopes = ['write_orders', 'read_all_orders'];
    const missing = await shop.missingPermissions();
    expect(missing.map(({ name }) => name)).toEqual(['read_products', 'read_customers', 'read_inventory']);
    expect(await shop.load('order', '1')).toMatchObject({ partial: true });
    await expect(shop.page('order', LONG_AGO)).rejects.toThrow('read_customers');
    await expect(shop.load('product', '1')).rejects.toMatchObject({ status: 403 });
  });
});

describe('webhooks', () => {
  const target = { url: 'https://hooks.example.com/ingest/sources/src_1', secret: '' };

  test('are made once, mended, and removed, and those for another address stay', async () => {
    const { store, shop } = await open();
    const other = { id: api.gid('WebhookSubscription', 0), topic: 'ORDERS_CREATE', uri: 'https://example.com' };
    store.subscriptions.push(other);
    expect((await shop.subscribe(target, { create: false })).created).toEqual([]);
    expect((await shop.subscribe(target, { create: true })).created).toHaveLength(11);
    store.subscriptions.pop();
    store.subscriptions[1].format = 'XML';
    expect(await shop.subscribe(target, { create: false })).toMatchObject({
      active: { length: 9 },
      created: ['inventory_levels/update'],
      restored: ['orders/create'],
      problems: [],
    });
    await shop.unsubscribe(target);
    expect(store.subscriptions).toEqual([other]);
  });

  test("that Shopify refuses are one problem, in Shopify's words", async () => {
    const { shop } = await open();
    const { created, problems } = await shop.subscribe({ ...target, url: 'http://example.com' }, { create: true });
    expect([created, problems]).toEqual([[], [expect.stringContaining('Address protocol is not supported')]]);
  });
});
