import { orderDto } from '#contracts';
import { eventually, type Installation } from '../rig/index.js';
import { hexId, magentoOrder, shopifyOrder, shopwareOrder, shopwareProduct, wooOrder } from './entities.js';
import { newSource, newStore, SECRET, shopwareMessage, summary, thin } from './harness.js';
import { mac, signedAt, signedBy } from './signing.js';
import { standIn } from './stand-ins.js';

export function platformTests(installed: () => Installation, closing: { close(): unknown }[]) {
  const connect = async (platform: Parameters<typeof newSource>[1], more?: object) => {
    const store = await newStore(installed(), closing);
    return { cw: installed(), store, source: await newSource(installed(), platform, store.id, more) };
  };

  test.concurrent('Shopify: ids stay whole, a retry is a repeat, and an unknown topic keeps its name', async () => {
    const { store, source } = await connect('shopify');
    const body = shopifyOrder();
    const headers = signedBy.shopify(SECRET, body, 'orders/create');
    expect((await source.post(body, headers)).status).toBe(200);
    expect((await source.post(body, headers)).status).toBe(200);
    await source.send('{"id":9007199254740997,"total":19.90}', 'carts/update');

    const events = await store.received(2);
    const placed = events.find(({ type }) => type === 'order.placed')!;
    expect(placed.created_at).toBe('2026-03-01T02:30:01.290Z');
    expect(orderDto.parse(placed.data.object)).toMatchObject({ id: '9007199254740993', total: '48.45' });
    const cart = store.receiver.requests.find(({ body }) => body.includes('"carts.update"'))!;
    expect(cart.body.toString()).toContain('"data":{"object":{"id":9007199254740997,"total":19.90}}');
  });

  test.concurrent("a source can choose the platform's own object, byte for byte", async () => {
    const { store, source } = await connect('shopify', { payload: 'platform' });
    await source.send(shopifyOrder(), 'orders/paid');
    await store.received(1);
    expect(store.receiver.requests[0]!.body.toString()).toContain(`"data":{"object":${shopifyOrder()}}`);
  });

  test.concurrent('WooCommerce: the ping, orders of one second, and a payment read from an update', async () => {
    const { store, source } = await connect('woocommerce');
    expect((await source.post('webhook_id=12', {})).status).toBe(200);
    for (const id of [1, 2, 2]) expect((await source.send(wooOrder(id), 'order.created')).status).toBe(200);
    const paid = { status: 'processing', date_paid_gmt: '2026-06-01T09:00:05' };
    await source.send(wooOrder(1, paid), 'order.updated');
    await source.send(wooOrder(1, { ...paid, customer_note: 'Ring twice' }), 'order.updated');
    await source.send({ id: 2 }, 'order.deleted');
    expect(summary(await store.received(6))).toEqual([
      'order.deleted 2',
      'order.paid 1',
      'order.placed 1',
      'order.placed 2',
      'order.updated 1',
      'order.updated 1',
    ]);
  });

  test.concurrent('a signed message that cannot be read is kept, and the shop is not told off', async () => {
    const { source } = await connect('woocommerce');
    const { status, body } = await source.send(wooOrder(1, { total: '39,40' }), 'order.created');
    expect([status, body.rejected.detail]).toEqual([200, 'body.total must be a number such as 1234.50, not "39,40"']);
    const [record] = await source.rejected(1);
    expect(Object.keys(record!.headers).sort()).toEqual(['x-wc-webhook-delivery-id', 'x-wc-webhook-topic']);
  });

  test.concurrent.each(['magento', 'shopware', 'woocommerce', 'shopify'] as const)(
    '%s: a wrong or missing signature is refused, counted and shown',
    async (platform) => {
      const { cw, store, source } = await connect(platform);
      const body = '{"id":1}';
      expect((await source.post(body, signedBy[platform]('another secret', body, 'x'))).status).toBe(401);
      expect((await source.post(`${body} `, signedBy[platform](SECRET, body, 'x'))).status).toBe(401);
      expect((await source.post(body, {})).status).toBe(401);
      await eventually(async () =>
        expect((await source.show()).activity.failed_checks).toMatchObject({
          count: 3,
          last_reason: expect.stringContaining('is missing'),
        }),
      );
      const metrics = await (await fetch(`${cw.ingestUrl}/metrics`)).text();
      expect(metrics).toMatch(/cartwire_source_messages_total\{outcome="failed_checks".*\} [1-9]/);
      await store.received(0);
    },
  );

  test.concurrent('Magento: a thin message flows thin without an API, also doubly encoded, but not stale', async () => {
    const { store, source } = await connect('magento');
    expect((await source.send(thin(5))).status).toBe(200);
    await source.send(JSON.stringify(JSON.stringify(thin(5))));
    await source.send(JSON.stringify(JSON.stringify(thin(6))));
    const body = JSON.stringify(thin(7));
    const stale = await source.post(body, signedAt(Math.floor(Date.now() / 1000) - 400, SECRET, body));
    expect([stale.status, stale.body.detail]).toEqual([401, expect.stringContaining('from our clock')]);
    const events = await store.received(2);
    expect(summary(events)).toEqual(['order.placed 5', 'order.placed 6']);
    expect(events[0]).toMatchObject({ created_at: '2026-03-01T09:00:00.000Z', data: { thin: true } });
  });

  test.concurrent('Magento: entity_id 0 is rejected with the observer to use', async () => {
    const { source } = await connect('magento');
    const { status, body } = await source.send(thin(0));
    expect([status, body.detail]).toEqual([422, expect.stringContaining('sales_order_save_commit_after')]);
    expect(await source.rejected(1)).toMatchObject([{ code: 'unsaved_entity' }]);
  });

  test.concurrent('Mage-OS: CloudEvents, and version 3 with the name in the address', async () => {
    const { store, source } = await connect('magento');
    const send = (message: object, query?: string) => {
      const body = JSON.stringify(message);
      return source.post(body, { 'x-magento-signature': mac(SECRET, body) }, query);
    };
    const event = { specversion: '1.0', id: 'e1', source: '1', type: 'sales.order.created', data: magentoOrder(1) };
    await send(event);
    await send(event);
    await send({ data: magentoOrder(2) }, '?type=sales.order.paid');
    expect((await send({ data: magentoOrder(3) })).body.detail).toContain('?type=');
    expect(summary(await store.received(2))).toEqual(['order.paid 2', 'order.placed 1']);
  });

  test.concurrent('Shopware: the handshake issues the secret and brings the API that fills a batch', async () => {
    const shop = await standIn('shopware', { product: [1, 2].map(shopwareProduct), order: [shopwareOrder(1)] });
    closing.push(shop);
    const { store, source } = await connect('shopware');
    const register = (shopId: string, secret = SECRET) => {
      const query = `shop-id=${shopId}&shop-url=${shop.url}&timestamp=${Math.floor(Date.now() / 1000)}`;
      return fetch(`${source.url}/register?${query}`, { headers: { 'shopware-app-signature': mac(secret, query) } });
    };
    expect((await register('shop-1', 'another secret')).status).toBe(401);
    const { proof, secret, confirmation_url } = await (await register('shop-1')).json();
    expect([proof, confirmation_url]).toEqual([mac(SECRET, `shop-1${shop.url}Cartwire`), `${source.url}/confirm`]);
    const send = (message: object, suffix?: string) =>
      source.post(JSON.stringify(message), signedBy.shopware(secret, JSON.stringify(message)), suffix);
    const keys = { apiKey: 'SWIA1', secretKey: 'integration-secret', shopId: 'shop-1', shopUrl: shop.url };
    expect((await send(keys, '/confirm')).status).toBe(204);
    expect((await register('a-staging-copy')).status).toBe(401);

    const write = (entity: string, id: number, operation: string, more = {}) => ({
      entity,
      operation,
      primaryKey: hexId(id),
      ...more,
    });
    const batch = {
      1: write('product', 1, 'insert'),
      2: write('product', 2, 'update'),
      4: write('product', 3, 'update', { versionId: hexId(77) }),
    };
    expect((await send(shopwareMessage('product.written', batch, 'one'))).status).toBe(200);
    await send({ ...shopwareMessage('product.written', batch, 'one'), timestamp: 1_800_000_000 });
    await send(shopwareMessage('order.written', [write('order', 1, 'insert')]));
    await send(shopwareMessage('checkout.order.placed', { order: shopwareOrder(1) }));
    expect((await source.send(shopwareMessage('product.written', batch))).status).toBe(401);

    const events = await store.received(3);
    expect(summary(events)).toEqual([
      `order.placed ${hexId(1)}`,
      `product.created ${hexId(1)}`,
      `product.updated ${hexId(2)}`,
    ]);
    expect(events.find(({ type }) => type === 'product.updated')!.data.object).toMatchObject({ sku: 'MUG-2' });
  });
}
