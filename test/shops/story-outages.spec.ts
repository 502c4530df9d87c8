import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import pg from 'pg';
import { cuttableLink } from '../flows/link.js';
import { eventually, freePort, install, kcat } from '../rig/index.js';
import { newSource, newStore, rejectedWhere, summary } from './harness.js';
import { minutesAgo, rows } from './listing-shop.js';
import { laterOrder, shopifyOrder } from './shopify-order.js';
import { syncedSource } from './synced-source.js';

const closing = [];
const paid = (id) => laterOrder(id, 1, { financial_status: 'paid' });
let cw, link, ingest;
const startIngest = async () => (ingest = await cw.serve(['ingest'], { CARTWIRE_DATABASE_URL: link.url }));

beforeAll(async () => {
  cw = await install();
  link = await cuttableLink(cw.databaseUrl);
  closing.push(link);
  await Promise.all([startIngest(), cw.serve(['fanout', 'delivery', 'audit', 'api'])]);
});

afterAll(() => Promise.all([cw.stop(), ...closing.map((server) => server.close())]));

async function connect() {
  const store = await newStore(cw, closing);
  const published = async () =>
    (await kcat.consume(cw.brokers, cw.topic('events.order')))
      .filter(({ key }) => key.startsWith(store.id))
      .map(({ value }) => value);
  return { store, source: await newSource(cw, 'shopify', store.id), published };
}

test('while Postgres is away a shop is answered, plain events pass, and the story goes on afterwards', async () => {
  const { store, source } = await connect();
  await source.send(shopifyOrder('1'), 'orders/create');
  await store.received(1);
  link.cut();
  for (const topic of ['orders/paid', 'orders/updated']) expect((await source.send(paid('1'), topic)).status).toBe(200);
  await store.received(1);
  link.mend();
  expect(summary(await store.received(3))).toEqual(['order.paid 1', 'order.placed 1', 'order.updated 1']);
});

test('while Postgres is slow, a new source, store or key is waited for; while it is away, the answer is 503', async () => {
  const toNowhere = () => cw.publish({ type: 'parcel.lost', store_id: 'nowhere', data: {} });
  await eventually(async () => expect(await toNowhere()).toMatchObject({ status: 422 }));
  link.stall();
  const { store, source } = await connect();
  const { token } = (await cw.api('POST', '/v1/keys', { role: 'publisher' })).body;
  const event = (id) => ({ type: 'parcel.packed', store_id: store.id, data: { object: { id } } });
  await kcat.produce(cw.brokers, cw.topic('inbox'), [event('inbox')]);
  const answers = Promise.all([
    source.send(shopifyOrder('1'), 'orders/create'),
    cw.publish(event('store')),
    cw.publish(event('key'), { token }),
  ]);
  // Twice as long as the healthy path waits for Postgres.
  await sleep(1000);
  link.mend();
  expect(await answers).toMatchObject([{ status: 200 }, { status: 202 }, { status: 202 }]);
  expect(summary(await store.received(4))).toEqual([
    'order.placed 1',
    ...['inbox', 'key', 'store'].map((id) => `parcel.packed ${id}`),
  ]);

  link.cut();
  const refused = await Promise.all([toNowhere(), cw.publish(event('key'), { token: 'made up' })]).finally(link.mend);
  for (const answer of refused) expect(answer).toMatchObject({ status: 503, body: { code: 'unavailable' } });
  await eventually(async () => expect(await toNowhere()).toMatchObject({ status: 422 }));
});

test('a crash between the events and their row tells them again under the same ids', async () => {
  const { store, source, published } = await connect();
  const locker = new pg.Client(cw.databaseUrl);
  await locker.connect();
  await locker.query('BEGIN; LOCK stories IN SHARE MODE');
  await source.send(paid('1'), 'orders/create');
  await store.received(2);
  const blocked = `FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  await eventually(async () => expect(await cw.sql(`SELECT ${blocked}`)).toHaveLength(1));
  await ingest.kill();
  await cw.sql(`SELECT pg_terminate_backend(pid, 5000) ${blocked}`);
  await locker.end();

  await startIngest();
  await eventually(async () => expect(await published()).toHaveLength(4));
  const [placed, payment, ...again] = await published();
  expect(again).toEqual([placed, payment]);
  await store.received(2);
});

test('observations that are read again after their rows were written tell nothing', async () => {
  const { store, source, published } = await connect();
  const cancelled = laterOrder('1', 0, { cancelled_at: '2026-03-01T02:30:00Z' });
  await source.send(shopifyOrder('1'), 'orders/create');
  await source.send(cancelled, 'orders/cancelled');
  await source.send({ id: 1 }, 'orders/delete');
  await source.send(laterOrder('1', 5, { created_at: '2026-03-01T02:35:00Z' }), 'orders/create');
  await store.received(5);
  await ingest.stop();
  const admin = new kafkajs.Kafka({ brokers: cw.brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
  await admin.connect();
  await admin.resetOffsets({ groupId: cw.topic('ingest.stories'), topic: cw.topic('observations'), earliest: true });
  await admin.disconnect();

  await startIngest();
  await source.send(shopifyOrder('2'), 'orders/create');
  await store.received(6);
  expect(await published()).toHaveLength(6);
});

test('a record that cannot be stored or told holds up no other', async () => {
  const { store, source } = await connect();
  const context = { version: 1, key: 'k', readAt: 0 };
  const bad = [
    { ...context, form: 'load', evidence: [], reference: { kind: 'order', id: 'a\0b' } },
    { ...context, form: 'whole', kind: 'order', id: '1' },
  ];
  const producer = new kafkajs.Kafka({ brokers: cw.brokers, logLevel: kafkajs.logLevel.NOTHING }).producer();
  await producer.connect();
  const messages = bad.map((head) => ({ key: source.id, value: `${JSON.stringify(head)}\n` }));
  await producer.send({ topic: cw.topic('observations'), messages });
  await producer.disconnect();
  await rejectedWhere(cw, 2, ({ code }) => code === 'unreadable');
  await source.send(shopifyOrder('1'), 'orders/create');
  await store.received(1);
});

test('a write that comes after a later one takes no story back', async () => {
  const { store, source } = await connect();
  const revision = async (entity) => {
    const [{ told }] = await cw.sql('SELECT told FROM stories WHERE source_id = $1 AND entity = $2', [
      source.id,
      entity,
    ]);
    return told.revision;
  };
  await source.send(shopifyOrder('1'), 'orders/create');
  await eventually(() => revision('order/1'));
  const successor = new pg.Client(cw.databaseUrl);
  await successor.connect();
  await successor.query('BEGIN');
  await successor.query(`UPDATE stories SET told = told::jsonb || '{"revision":9}' WHERE source_id = $1`, [source.id]);
  await source.send(paid('1'), 'orders/paid');
  await store.received(3);
  await successor.query('COMMIT');
  await successor.end();
  await source.send(shopifyOrder('2'), 'orders/create');
  await eventually(() => revision('order/2'));
  expect(await revision('order/1')).toBe(9);
});

test('webhooks that race syncs while ingest processes come and go tell each step once', async () => {
  const { shop, source, announce, sync, news } = await syncedSource(cw, closing, { orders: rows(60, minutesAgo(30)) });
  const rebalancing = (async () => {
    const second = await cw.serve(['ingest'], { CARTWIRE_INGEST_PORT: String(await freePort()) });
    await sync();
    await second.stop();
  })();
  const time = minutesAgo(20);
  for (const order of shop.orders) {
    const placed = { ...order };
    Object.assign(order, { status: 'processing', date_modified_gmt: time, date_paid_gmt: time });
    // The pause spreads the webhooks over both rebalances.
    await Promise.all([announce(order, 'order.updated'), announce(placed), sleep(60)]);
  }
  await rebalancing;
  await sync();
  const [{ told }] = await cw.sql(
    `SELECT sum((told ->> 'revision')::integer) AS told FROM stories WHERE source_id = $1`,
    [source.id],
  );
  const steps = (await news(told)).filter((name) => !name.startsWith('order.updated'));
  expect(steps).toEqual(shop.orders.flatMap(({ id }) => [`order.placed ${id}`, `order.paid ${id}`]).sort());
});
