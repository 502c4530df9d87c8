import { eventually, kcat, receive, type Installation } from '../rig/index.js';
import { newSource, newStore, summary, thin } from './harness.js';
import { orderShop, recordedOrder } from './order-shop.js';

const NUMBER = recordedOrder(1).increment_id;
const orders = (count: number) => Array.from({ length: count }, (_, at) => recordedOrder(at + 1));

export function loadTests(installed: () => Installation, closing: { close(): unknown }[]) {
  const connect = async (own: ReturnType<typeof orders>, more: object = {}, endpoint?: object) => {
    const cw = installed();
    const shop = await orderShop(own);
    closing.push(shop);
    const store = await newStore(cw, closing, endpoint);
    return { cw, shop, store, source: await newSource(cw, 'magento', store.id, { ...shop.access, ...more }) };
  };

  test.concurrent(
    'a shop that is down loses nothing, delays no other, and is not swamped when it returns',
    async () => {
      const down = await connect(orders(20), { max_concurrency: 2, rate_limit_per_second: 200 });
      const up = await connect(orders(1));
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

  test.concurrent('an order of a view that is switched off in the module is dropped, not rejected', async () => {
    const unreported = recordedOrder(1, { store_id: 2, extension_attributes: { cartwire_unreported: true } });
    const { cw, store, source } = await connect([unreported, recordedOrder(2)]);
    await cw.api('PATCH', `/v1/sources/${source.id}`, { store_map: { 1: store.id } });
    await source.send([thin(1), thin(2)]);
    await eventually(async () => expect((await source.show()).activity.dropped.count).toBe(1));
    expect(summary(await store.received(1))).toEqual(['order.placed 2']);
  });

  test.concurrent("an entity's events keep their order when the first load is the slowest", async () => {
    const { cw, shop, store, source } = await connect(orders(1));
    shop.state.delayMs = () => (shop.requests.length === 1 ? 500 : 0);
    await source.send(thin(1));
    await eventually(() => expect(shop.requests).toHaveLength(1));
    shop.orders[0] = recordedOrder(1, { state: 'canceled', status: 'canceled' });
    for (const type of ['order.cancelled', 'order.deleted']) await source.send(thin(1, type));
    await store.received(4);
    const records = await kcat.consume(cw.brokers, cw.topic('events.order'));
    const types = records
      .filter(({ key }) => key === `${store.id}/order/1`)
      .map(({ value }) => JSON.parse(value!).type);
    expect(types).toEqual(['order.placed', 'order.updated', 'order.cancelled', 'order.deleted']);
  });

  test.concurrent('neither a shop that hangs nor an order that it fails on holds up another', async () => {
    const hanging = await connect(orders(1));
    const { shop, store, source } = await connect(orders(2), { max_concurrency: 1 });
    hanging.shop.state.delayMs = () => 600_000;
    shop.state.broken = 1;
    await hanging.source.send(thin(1));
    await source.send([thin(1), thin(2)]);
    expect(summary(await store.received(1))).toEqual(['order.placed 2']);
    shop.state.broken = 0;
    await store.received(2);
  });

  test.concurrent('messages about one order that wait together share a load', async () => {
    const { shop, store, source } = await connect(orders(1));
    await source.send([
      thin(1),
      ...Array.from({ length: 20 }, (_, id) => thin(1, 'order.updated', { event_id: id + 1 })),
    ]);
    await store.received(1);
    expect(shop.requests.length).toBeLessThan(4);
  });

  test.concurrent('an entity that a working shop lacks is rejected, and can be submitted again', async () => {
    const { cw, shop, store, source } = await connect(orders(1));
    await source.send(thin(2));
    await source.send(thin(1));
    const [record] = await source.rejected(1);
    expect(record).toMatchObject({ code: 'not_found', reason: 'The shop has no order 2', store_id: store.id });
    await store.received(1);
    shop.orders.push(recordedOrder(2));
    await eventually(async () =>
      expect((await cw.api('POST', `/v1/rejected/${record!.id}/resubmit`)).status).toBe(202),
    );
    expect(summary(await store.received(2))).toEqual(['order.placed 1', 'order.placed 2']);
  });

  test.concurrent('wrong credentials show in the connection test, and cost no message', async () => {
    const { cw, store, source } = await connect(orders(1), { credentials: { type: 'bearer', token: 'old' } });
    const connection = async () => (await cw.api('POST', `/v1/sources/${source.id}/test`)).body;
    expect(await connection()).toMatchObject({ ok: false, error: expect.stringContaining('integration_as_bearer') });
    await source.send(thin(1));
    await eventually(async () => expect((await source.show()).activity.failed_loads.count).toBeGreaterThan(0), {
      timeoutMs: 30_000,
    });
    await cw.api('PATCH', `/v1/sources/${source.id}`, { credentials: { type: 'bearer', token: 'token' } });
    expect(await connection()).toMatchObject({ ok: true, error: null });
    expect((await store.received(1))[0]!.data.object.number).toBe(NUMBER);
  });

  test.concurrent('a URL template fills too, and its token is never shown', async () => {
    const cw = installed();
    const shop = await receive((_, response) => void response.end(JSON.stringify(recordedOrder(4))));
    closing.push(shop);
    const store = await newStore(cw, closing);
    const source = await newSource(cw, 'magento', store.id, { load_url: `${shop.url}/{kind}/{id}?key=hidden` });
    await source.send(thin(4));
    expect((await store.received(1))[0]!.data.object.number).toBe(NUMBER);
    expect(shop.requests[0]!.url).toBe('/order/4?key=hidden');
    expect((await source.show()).load_url).toBe(`${shop.url}/{kind}/{id}?key=***`);
  });

  test.concurrent('a test view never reaches the production store', async () => {
    const staging = await newStore(installed(), closing);
    const { cw, store, source } = await connect([1, 2, 3].map((id) => recordedOrder(id, { store_id: id })));
    await cw.api('PATCH', `/v1/sources/${source.id}`, { store_map: { 1: store.id, 2: staging.id } });
    await source.send([thin(1), thin(2)]);
    await source.send(thin(3));
    expect(await source.rejected(1)).toMatchObject([{ code: 'unmapped_view' }]);
    expect(summary(await store.received(1))).toEqual(['order.placed 1']);
    expect(summary(await staging.received(1))).toEqual(['order.placed 2']);
  });

  test.concurrent("a source's own inbox takes its messages and events, for its stores alone", async () => {
    const { cw, store, source } = await connect(orders(1), { inbox: true });
    await kcat.produce(cw.brokers, (await source.show()).inbox_topic, [
      JSON.stringify(JSON.stringify(thin(1))),
      { type: 'review.posted', data: { object: { id: 'r1' } } },
      { type: 'review.posted', store_id: 'default', data: { object: { id: 'r2' } } },
    ]);
    expect(summary(await store.received(2))).toEqual(['order.placed 1', 'review.posted r1']);
    expect(await source.rejected(1)).toMatchObject([{ code: 'foreign_store' }]);
  });

  test.concurrent("a thin message on the shared inbox is filled by its store's source", async () => {
    const { cw, store } = await connect(orders(1));
    const bare = await newStore(cw, closing);
    const messages = [store, bare].map(({ id }) => thin(1, 'order.placed', { store_id: id }));
    await kcat.produce(cw.brokers, cw.topic('inbox'), messages);
    expect((await store.received(1))[0]!.data.object.number).toBe(NUMBER);
    expect((await bare.received(1))[0]!.data).toEqual({ object: { id: '1' }, thin: true });
  });

  test.concurrent('an endpoint that wants the latest object gets it from the shop', async () => {
    const { store, source } = await connect([recordedOrder(1, { status: 'newer' })], {}, { payload: 'latest' });
    await source.send({
      specversion: '1.0',
      id: '1',
      source: '1',
      type: 'sales.order.created',
      data: recordedOrder(1),
    });
    expect((await store.received(1))[0]!.data.object.platform_status).toBe('newer');
  });
}
