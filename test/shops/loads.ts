import { eventually, kcat, receive, type Installation } from '../rig/index.js';
import { magentoOrder, magentoProduct } from './entities.js';
import { newSource, newStore, summary, thin } from './harness.js';
import { standIn } from './stand-ins.js';

const orders = (count: number) => Array.from({ length: count }, (_, at) => magentoOrder(at + 1));

export function loadTests(installed: () => Installation, closing: { close(): unknown }[]) {
  const connect = async (tables: Parameters<typeof standIn>[1], more: object = {}, endpoint?: object) => {
    const cw = installed();
    const shop = await standIn('magento', tables);
    closing.push(shop);
    const store = await newStore(cw, closing, endpoint);
    return { cw, shop, store, source: await newSource(cw, 'magento', store.id, { ...shop.access, ...more }) };
  };

  test.concurrent('thin messages are filled by OAuth 1.0a, with tracking and stock', async () => {
    const shipped = magentoOrder(1, { state: 'complete' });
    shipped.items = shipped.items.map((item) => ({ ...item, qty_shipped: 2 }));
    const { store, source } = await connect({
      order: [shipped],
      shipment: [{ entity_id: 1, order_id: 1, tracks: [{ track_number: '00340', title: 'DHL' }] }],
      product: [magentoProduct(70, 'COAT M/1')],
      customer: [{ id: 3, email: 'ada@example.com' }],
    });
    await source.send([thin(1, 'order.shipped'), thin(70, 'inventory.updated'), thin(3, 'customer.created')]);
    const objects = Object.fromEntries((await store.received(3)).map(({ type, data }) => [type, data.object]));
    expect(objects).toMatchObject({
      'order.shipped': { fulfillment_status: 'fulfilled', tracking: [{ number: '00340', carrier: 'DHL' }] },
      'inventory.updated': { id: '70', sku: 'COAT M/1', quantity: 7 },
      'customer.created': { email: 'ada@example.com' },
    });
  });

  test.concurrent(
    'a shop that is down loses nothing, delays no other, and is not swamped when it returns',
    async () => {
      const down = await connect({ order: orders(20) }, { max_concurrency: 2, rate_limit_per_second: 200 });
      const up = await connect({ order: orders(1) });
      down.shop.state.down = true;
      for (let id = 1; id <= 20; id++) expect((await down.source.send(thin(id))).status).toBe(200);
      await eventually(
        async () => expect((await down.source.show()).activity.failed_loads.last_reason).toMatch(/503/),
        {
          timeoutMs: 30_000,
        },
      );
      await up.source.send(thin(1));
      await up.store.received(1);
      await down.store.received(0);

      Object.assign(down.shop.state, { down: false, delayMs: () => 20 });
      expect(new Set(summary(await down.store.received(20))).size).toBe(20);
      expect(down.shop.state.mostOpen).toBe(2);
    },
  );

  test.concurrent("an entity's events keep their order when the first load is the slowest", async () => {
    const { cw, shop, store, source } = await connect({ order: orders(1) });
    shop.state.delayMs = () => (shop.requests.length === 1 ? 500 : 0);
    const types = ['order.placed', 'order.paid', 'order.cancelled', 'order.deleted'];
    for (const type of types) await source.send(thin(1, type));
    await store.received(4);
    const records = await kcat.consume(cw.brokers, cw.topic('events.order'));
    const own = records.filter(({ key }) => key === `${store.id}/order/1`);
    expect(own.map(({ value }) => JSON.parse(value!).type)).toEqual(types);
  });

  test.concurrent('an entity that a working shop lacks is rejected, and can be submitted again', async () => {
    const { cw, shop, store, source } = await connect({ order: orders(1) });
    await source.send(thin(2));
    await source.send(thin(1));
    const [record] = await source.rejected(1);
    expect(record).toMatchObject({ code: 'not_found', reason: 'The shop has no order 2', store_id: store.id });
    await store.received(1);
    shop.tables.order.push(magentoOrder(2));
    await eventually(async () =>
      expect((await cw.api('POST', `/v1/rejected/${record!.id}/resubmit`)).status).toBe(202),
    );
    expect(summary(await store.received(2))).toEqual(['order.placed 1', 'order.placed 2']);
  });

  test.concurrent('wrong credentials show in the connection test, and cost no message', async () => {
    const { cw, store, source } = await connect(
      { order: orders(1) },
      { credentials: { type: 'bearer', token: 'old' } },
    );
    const connection = async () => (await cw.api('POST', `/v1/sources/${source.id}/test`)).body;
    expect(await connection()).toMatchObject({ ok: false, error: expect.stringContaining('integration_as_bearer') });
    await source.send(thin(1));
    await eventually(async () => expect((await source.show()).activity.failed_loads.count).toBeGreaterThan(0), {
      timeoutMs: 30_000,
    });
    await cw.api('PATCH', `/v1/sources/${source.id}`, { credentials: { type: 'bearer', token: 'admin-token' } });
    expect(await connection()).toMatchObject({ ok: true, error: null });
    expect((await store.received(1))[0]!.data.object.total).toBe('112.00');
  });

  test.concurrent('a URL template fills too, and its token is never shown', async () => {
    const cw = installed();
    const shop = await receive((_, response) => void response.end(JSON.stringify(magentoOrder(4))));
    closing.push(shop);
    const store = await newStore(cw, closing);
    const source = await newSource(cw, 'magento', store.id, { load_url: `${shop.url}/{kind}/{id}?key=hidden` });
    await source.send(thin(4));
    expect((await store.received(1))[0]!.data.object.number).toBe('000000004');
    expect(shop.requests[0]!.url).toBe('/order/4?key=hidden');
    expect((await source.show()).load_url).toBe(`${shop.url}/{kind}/{id}?key=***`);
  });

  test.concurrent('a test view never reaches the production store', async () => {
    const staging = await newStore(installed(), closing);
    const { cw, store, source } = await connect({
      order: [magentoOrder(1), magentoOrder(2, { store_id: 2 }), magentoOrder(3, { store_id: 3 })],
    });
    await cw.api('PATCH', `/v1/sources/${source.id}`, { store_map: { default: store.id, sandbox: staging.id } });
    await source.send([thin(1), thin(2)]);
    await source.send(thin(3));
    expect(await source.rejected(1)).toMatchObject([{ code: 'unmapped_view' }]);
    expect(summary(await store.received(1))).toEqual(['order.placed 1']);
    expect(summary(await staging.received(1))).toEqual(['order.placed 2']);
  });

  test.concurrent("a source's own inbox takes its messages and events, for its stores alone", async () => {
    const { cw, store, source } = await connect({ order: orders(1) }, { inbox: true });
    await kcat.produce(cw.brokers, (await source.show()).inbox_topic, [
      JSON.stringify(JSON.stringify(thin(1))),
      { type: 'review.posted', data: { object: { id: 'r1' } } },
      { type: 'review.posted', store_id: 'default', data: { object: { id: 'r2' } } },
    ]);
    expect(summary(await store.received(2))).toEqual(['order.placed 1', 'review.posted r1']);
    expect(await source.rejected(1)).toMatchObject([{ code: 'foreign_store' }]);
  });

  test.concurrent("a thin message on the shared inbox is filled by its store's source", async () => {
    const { cw, store } = await connect({ order: orders(1) });
    const bare = await newStore(cw, closing);
    const messages = [store, bare].map(({ id }) => thin(1, 'order.placed', { store_id: id }));
    await kcat.produce(cw.brokers, cw.topic('inbox'), messages);
    expect((await store.received(1))[0]!.data.object.total).toBe('112.00');
    expect((await bare.received(1))[0]!.data).toEqual({ object: { id: '1' }, thin: true });
  });

  test.concurrent('an endpoint that wants the latest object gets it from the shop', async () => {
    const { store, source } = await connect(
      { order: [magentoOrder(1, { status: 'newer' })] },
      {},
      { payload: 'latest' },
    );
    await source.send({ specversion: '1.0', id: '1', source: '1', type: 'sales.order.created', data: magentoOrder(1) });
    expect((await store.received(1))[0]!.data.object.platform_status).toBe('newer');
  });
}
