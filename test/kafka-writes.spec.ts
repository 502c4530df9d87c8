import { randomBytes } from 'node:crypto';
import { LIMITS, readPack } from '#contracts';
import { ensureTopics, prefixed, Producer, BlockedTopicError, withAdmin } from '#kafka';
import { readConfig, readinessFaults } from '#runtime';
import { WIDE_ENDPOINTS, WideEvents } from '../apps/fanout/src/wide-events.service.js';
import { kafkaOf, limitWrites } from './flows/kafka-admin.js';
import { range } from './flows/subscribe.js';
import { eventually, kcat } from './rig/index.js';

const PARTITIONS = 3;
const config = readConfig({
  CARTWIRE_KAFKA_BROKERS: process.env.CARTWIRE_TEST_KAFKA_BROKERS,
  CARTWIRE_KAFKA_PARTITIONS: String(PARTITIONS),
  CARTWIRE_KAFKA_COMPRESSION: 'none',
  CARTWIRE_TOPIC_PREFIX: `t${randomBytes(5).toString('hex')}`,
});
const brokers = config.kafkaBrokers;
const TOPICS = ['attempts', 'deliveries', 'held', 'dlq', 'rejected', 'events.order', 'events.other'];
const producer = new Producer(config, { partitionsOf: () => PARTITIONS });
beforeAll(() => ensureTopics(config, TOPICS));
afterAll(async () => {
  await producer.onApplicationShutdown();
  await withAdmin(config, (admin) => admin.deleteTopics({ topics: TOPICS.map((topic) => prefixed(config, topic)) }));
});

const eventOf = (n, bytes) => ({ id: `evt_${n}`, body: Buffer.alloc(bytes, 'x') });
const textsOn = async (topic) => (await kcat.consume(brokers, prefixed(config, topic))).map(({ value }) => value);

/** All packs on a topic, once they hold `items` together. */
async function packsOn(topic, items) {
  const consumer = kafkaOf({ brokers }).consumer({ groupId: prefixed(config, topic), maxWaitTimeInMs: 50 });
  const packs = [];
  await consumer.subscribe({ topic: prefixed(config, topic), fromBeginning: true });
  await consumer.run({
    eachMessage: async ({ partition, message }) => void packs.push({ partition, ...readPack(message.value) }),
  });
  await eventually(() => expect(packs.flatMap((pack) => pack.items)).toHaveLength(items)).finally(() =>
    consumer.disconnect(),
  );
  return packs;
}

const limitTopic = (topic, bytes) => limitWrites({ brokers }, prefixed(config, topic), bytes);

test('items that are far larger than they were taken for are split, and keep their order', async () => {
  const attempt = { url: `https://erp.example/${'u'.repeat(4000)}`, status_code: 200, latency_ms: 1 };
  for (const sequence of range(1000)) {
    const event = { id: `evt_${sequence}`, traceparent: '\u0001'.repeat(5000) };
    void producer.pack('attempts', 'steps', { event, sequence, status: 'delivered', attempt }, 'one key');
  }
  await producer.flushed();
  const steps = (await packsOn('attempts', 1000)).flatMap(({ items }) => items);
  expect(steps.map(({ sequence }) => sequence)).toEqual(range(1000));
});

test("an event's body is written once for each partition, whatever its size", async () => {
  const events = [1000, 100_000, 140_000, LIMITS.eventBytes].map((bytes, n) => eventOf(n, bytes));
  for (const event of events)
    for (const n of range(100)) void producer.pack('deliveries', 'deliveries', { event, endpoint_id: n }, `ep_${n}`);
  await producer.flushed();
  const bodies = (await packsOn('deliveries', 400)).flatMap(({ items }) => [
    ...new Set(items.map(({ event }) => event)),
  ]);
  expect(bodies.map(({ id }) => id).sort()).toEqual(events.flatMap(({ id }) => range(PARTITIONS).map(() => id)));
});

test('a later event passes the wide ones that wait, and no commit does', async () => {
  const wide = new WideEvents(producer);
  const deliveriesOf = (n, count) => {
    const event = eventOf(n, 10);
    return range(count).map(() => ({ event, endpoint_id: 'one key' }));
  };
  for (const n of range(3)) await wide.add(deliveriesOf(n, WIDE_ENDPOINTS));
  void producer.pack('deliveries', 'deliveries', deliveriesOf(3, 1)[0], 'one key');
  await wide.flushed();
  void producer.pack('deliveries', 'deliveries', deliveriesOf(4, 1)[0], 'one key');
  const packs = await packsOn('deliveries', 3 * WIDE_ENDPOINTS + 2);
  const ids = packs.flatMap(({ items }) => items.map(({ event }) => event.id));
  expect([...new Set(ids)].slice(-3)).toEqual(['evt_1', 'evt_2', 'evt_4']);
});

test('a record that no topic of ours can take is set aside, and those around it are written', async () => {
  for (const value of ['before', 'x'.repeat(LIMITS.recordBytes), 'after'])
    void producer.send('dlq', { key: 'one key', value: Buffer.from(value) });
  await producer.flushed();
  expect(await textsOn('dlq')).toEqual(['before', 'after']);
  expect((await textsOn('rejected')).map((text) => JSON.parse(text))).toMatchObject([
    { code: 'too_large', reason: expect.stringContaining('for dlq'), truncated: true },
  ]);
});

test("packs are split down to a topic's lower limit, and a record past it fails readiness until that is raised", async () => {
  await limitTopic('held', 20_000);
  const send = (n, bytes) => producer.pack('held', 'deliveries', { event: eventOf(n, bytes) }, 'one key');
  await Promise.all(range(20).map((n) => send(n, 5000)));
  const rest = Promise.all([send(20, 50_000), send(21, 10)]);
  await eventually(() => expect(readinessFaults()).toEqual([expect.stringMatching(/held.*max\.message\.bytes/)]));
  await limitTopic('held', LIMITS.recordBytes);
  await rest;
  expect(readinessFaults()).toEqual([]);
  const ids = (await packsOn('held', 22)).flatMap(({ items }) => items.map(({ event }) => event.id));
  expect(ids).toEqual(range(22).map((n) => `evt_${n}`));
});

test('a missing topic fails readiness with its name, holds up no other topic, and gets its records once it is back', async () => {
  const send = (topic, text) => producer.send(topic, { key: 'one key', value: Buffer.from(text) });
  await send('events.other', 'deleted with its topic');
  await withAdmin(config, async (admin) => {
    await admin.deleteTopics({ topics: [prefixed(config, 'events.other')] });
    await eventually(async () => expect(await admin.listTopics()).not.toContain(prefixed(config, 'events.other')));
  });
  let acknowledged = false;
  void send('events.other', 'first').then(() => (acknowledged = true));
  await eventually(() => expect(readinessFaults()).toEqual([expect.stringMatching(/events\.other.*cartwire migrate/)]));
  void send('events.other', 'second');

  await producer.attempt(() => send('events.order', 'passes')).durable;
  expect(await textsOn('events.order')).toEqual(['passes']);
  expect(() => producer.attempt(() => send('events.other', 'refused'))).toThrow(BlockedTopicError);
  expect(acknowledged).toBe(false);

  await ensureTopics(config, ['events.other']);
  await producer.flushed();
  expect(await textsOn('events.other')).toEqual(['first', 'second']);
  expect(readinessFaults()).toEqual([]);
});
