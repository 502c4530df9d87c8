import kafkajs from 'kafkajs';
import { committed } from './flows/kafka-admin.js';
import { stage } from './flows/stage.js';
import { eventually, install, receive, type Installation, type Receiver, type Served } from './rig/index.js';

const HOUR_MS = 3600_000;

let cw: Installation;
let audit: Served;
let workers: Served;
let receiver: Receiver;
let kafka: kafkajs.Kafka;

/** The values of a series on audit, by the value of its first label. */
async function gauge(name: string): Promise<Record<string, number>> {
  const text = await (await fetch(`http://127.0.0.1:${audit.opsPort}/metrics`)).text();
  const samples = text.matchAll(new RegExp(`^cartwire_${name}(?:\\{(?:(?!otel_)\\w+="(.*?)")?.*\\})? (\\S+)$`, 'gm'));
  return Object.fromEntries([...samples].map(([, label = 'value', value]) => [label, Number(value)]));
}

const expectGauge = (name: string, values: Record<string, unknown>) =>
  eventually(async () => expect(await gauge(name)).toMatchObject(values), { everyMs: 200 });

async function produce(topic: string, ...agesMs: number[]): Promise<void> {
  const producer = kafka.producer({ createPartitioner: () => () => 0 });
  await producer.connect();
  const messages = agesMs.map((age) => ({ value: 'x', timestamp: String(Date.now() - age) }));
  await producer.send({ topic: cw.topic(topic), messages }).finally(() => producer.disconnect());
}

beforeAll(async () => {
  cw = await install({ env: { CARTWIRE_KAFKA_PARTITIONS: '1' } });
  kafka = new kafkajs.Kafka({ brokers: cw.brokers, logLevel: kafkajs.logLevel.NOTHING });
  receiver = await receive(({ url }) => Number(url.slice(1)));
  [audit, workers] = await Promise.all([cw.serve(['ingest', 'audit', 'api']), cw.serve(['fanout', 'delivery'])]);
});

afterAll(() => Promise.all([cw.stop(), receiver.close()]));

const workersStoppedWithWorkDone = stage(async () => {
  for (const status of [200, 400, 410, 500]) {
    const endpoint = { url: `${receiver.url}/${status}`, event_types: ['order.*'], retry_schedule_seconds: [7200] };
    expect((await cw.api('POST', '/v1/endpoints', endpoint)).status).toBe(201);
  }
  await cw.publish(['order.placed', 'product.updated', 'customer.updated'].map((type) => ({ type, data: {} })));
  await eventually(async () =>
    expect(await cw.sql(`SELECT FROM deliveries WHERE status <> 'pending'`)).toHaveLength(4),
  );
  expect((await cw.publish({ type: 'order.paid', data: {} })).status).toBe(202);
  await produce('inbox', 0);
  await eventually(async () => {
    expect(await cw.sql(`SELECT FROM deliveries WHERE status = 'retrying'`)).toHaveLength(2);
    expect(await cw.sql('SELECT FROM rejected')).toHaveLength(1);
    // The notice of the disabled endpoint is an event too.
    expect(await cw.sql(`SELECT FROM events WHERE type = 'cartwire.endpoint.disabled'`)).toHaveLength(1);
    expect(await cw.sql(`SELECT FROM deliveries WHERE status = 'failed'`)).toHaveLength(2);
    expect(await cw.sql('SELECT FROM backlog')).toHaveLength(2);
  });
  await committed(cw, 'retries', 'retry.dlq');
  await workers.stop();
});

/** Other tests add lag for good, so they wait for this reading. */
const seenWithoutLag = stage(async () => {
  await workersStoppedWithWorkDone();
  await expectGauge('probe_success', { kafka: 1, postgres: 1 });
  await eventually(async () => expect(new Set(Object.values(await gauge('consumer_lag')))).toEqual(new Set([0])));
});

const seenWithOneRetryDue = stage(async () => {
  await seenWithoutLag();
  await produce('retry.12h', 10 * HOUR_MS, 9 * HOUR_MS);
  await expectGauge('consumer_lag', { retries: 1 });
});

test('counts the backlog, the DLQ and disabled endpoints', async () => {
  await workersStoppedWithWorkDone();
  await expectGauge('backlog_size', { value: 2 });
  await expectGauge('dlq_size', { value: 2 });
  await expectGauge('endpoints_disabled', { value: 1 });
  await cw.sql(`UPDATE backlog SET held_at = now() - interval '2 days'`);
  await eventually(async () => expect((await gauge('backlog_oldest_seconds')).value).toBeGreaterThan(172_000));
});

test('no group is behind once the work is done, although a retry waits', seenWithoutLag);

test('a retry is lag once it is due, and a stall if nobody takes it', async () => {
  await seenWithOneRetryDue();
  await eventually(async () => expect((await gauge('consumer_stalled_seconds')).retries).toBeGreaterThan(0));
});

test('shows unread records that are about to expire, and those that have', async () => {
  await seenWithOneRetryDue();
  await produce('events.product', 0);
  await produce('retry.30m', 6 * 24 * HOUR_MS, 6 * 24 * HOUR_MS, 0);
  await expectGauge('consumer_expiring', { retries: 2, fanout: 0 });
  await produce('held', 0, 0, 0);
  const admin = kafka.admin();
  await admin.connect();
  const partitions = await admin.fetchTopicOffsets(cw.topic('held'));
  await admin.deleteTopicRecords({ topic: cw.topic('held'), partitions }).finally(() => admin.disconnect());
  await expectGauge('consumer_expired', { held: 3, fanout: 0 });
});

test('a source is quiet after a day without an event', async () => {
  const source = { platform: 'woocommerce', store_id: 'default', secret: 'a-secret-of-the-shop' };
  const { body } = await cw.api('POST', '/v1/sources', source);
  await expectGauge('sources_quiet', { value: 0 });
  await cw.sql(`INSERT INTO source_activity VALUES ($1, 'accepted', 1, now() - interval '25 hours')`, [body.id]);
  await expectGauge('sources_quiet', { value: 1 });
});

test('a source is behind once its next load has waited for 5 minutes', async () => {
  const { body } = await cw.api('POST', '/v1/sources', { platform: 'magento', load_url: 'http://127.0.0.1:9/{id}' });
  await cw.sql(`INSERT INTO source_loads (due_at, source_id, entity, request) VALUES (now(), $1, 'order/1', '{}')`, [
    body.id,
  ]);
  await expectGauge('sources_behind', { value: 0 });
  await cw.sql(`UPDATE source_loads SET queued_at = now() - interval '6 minutes'`);
  await expectGauge('sources_behind', { value: 1 });
});
