import { mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { committed, withAdmin } from './flows/kafka-admin.js';
import { closeReceivers, dataOf, range, subscribe } from './flows/subscribe.js';
import { answerGate, expectInOrder, publishUntilAccepted, startShop } from './flows/under-load.js';
import { eventually, install, kcat, scratchDir, startKafka } from './rig/index.js';

const dir = scratchDir();
const CONSUMERS = ['fanout', 'delivery', 'audit'];
const READ_TOPICS = ['inbox', 'events.order', 'deliveries', 'attempts'];
let cw, kafka, second, consumers, erp;
beforeAll(async () => {
  kafka = await startKafka({ dir: dir.path, properties: { 'leader.imbalance.check.interval.seconds': 1 } });
  cw = await install({ brokers: kafka.brokers, env: { CARTWIRE_KAFKA_PARTITIONS: '1' } });
  [consumers] = await Promise.all([cw.serve(CONSUMERS), cw.serve(['ingest', 'api'])]);
  erp = await subscribe(cw);
});
afterAll(async () => {
  await cw?.stop();
  await Promise.all([kafka?.nodes[0].kill(), second?.kill(), closeReceivers()]);
  dir.remove();
});

const segmentOf = (topic) => join(dir.path, 'node-1/data', `${cw.topic(topic)}-0`, `${'0'.repeat(20)}.log`);
const sizes = () => new Map(READ_TOPICS.map((topic) => [topic, readFileSync(segmentOf(topic)).length]));
const eventsOf = (round, count) =>
  range(count).map((n) => ({ type: erp.type, idempotency_key: `${round}-${n}`, data: { name: `${round}-${n}` } }));
const throughInbox = (events) => kcat.produce(cw.brokers, cw.topic('inbox'), events);

let published = 0;
/** Waits until these events have arrived too and are logged, and checks that none has come twice. */
async function expectDelivered(events) {
  published += events.length;
  await erp.logged({ delivered: published });
  const names = erp.requests.map((request) => dataOf(request).name);
  expect(names).toEqual(expect.arrayContaining(events.map(({ data }) => data.name)));
  expect(names).toHaveLength(published);
}

async function allCommitted() {
  for (const [index, group] of ['ingest', ...CONSUMERS].entries()) await committed(cw, group, READ_TOPICS[index]);
}

test('after a power cut, running consumers read on where the logs differ, however far those have grown again', async () => {
  const kept = eventsOf('kept', 10);
  await throughInbox(kept);
  await expectDelivered(kept);
  const flushed = sizes();
  const lost = eventsOf('lost', 30);
  await throughInbox(lost);
  await expectDelivered(lost);
  await allCommitted();

  await kafka.nodes[0].kill();
  for (const [topic, size] of flushed) truncateSync(segmentOf(topic), size);
  // Frozen, they find `events.order` longer than it was, and the other topics shorter.
  process.kill(consumers.pid, 'SIGSTOP');
  await kafka.nodes[0].start();
  const [posted, produced] = [eventsOf('posted', 50), eventsOf('produced', 5)];
  await publishUntilAccepted(cw, [...lost.slice(-5), ...posted]);
  await throughInbox(produced);
  process.kill(consumers.pid, 'SIGCONT');

  await expectDelivered([...posted, ...produced]);
  expect(consumers.logs.join()).toContain('Kafka has lost records that were already read');
});

test('a topic that is made anew under a consumer is read from its start, though it is longer than the old one', async () => {
  await allCommitted();
  process.kill(consumers.pid, 'SIGSTOP');
  // This ends fanout's waiting fetch, which would otherwise fail on the deleted topic and so give it away.
  await publishUntilAccepted(cw, { type: 'product.created', data: {} });
  await withAdmin(cw, async (admin) => {
    const topic = cw.topic('events.order');
    await admin.deleteTopics({ topics: [topic] });
    await eventually(async () =>
      expect(await admin.createTopics({ waitForLeaders: false, topics: [{ topic, numPartitions: 1 }] })).toBe(true),
    );
  });
  const events = eventsOf('anew', 200);
  // A gap of less than 250 ms between fetches is trusted.
  await Promise.all([publishUntilAccepted(cw, events), sleep(300)]);
  process.kill(consumers.pid, 'SIGCONT');
  await expectDelivered(events);
});

test('while Kafka is away, ingest answers 503 and is not ready; afterwards waiting retries resume unaided', async () => {
  const readiness = async () => (await fetch(`${cw.ingestUrl}/readyz`)).status;
  let status = 500;
  const crm = await subscribe(cw, () => status, { retry_schedule_seconds: range(50).map(() => 2) });
  await crm.settled(await crm.publish(), 'retrying');

  await kafka.nodes[0].kill();
  const event = { type: crm.type, idempotency_key: 'during-the-outage', data: {} };
  expect(await cw.publish(event)).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  await eventually(async () => expect(await readiness()).toBe(503));

  await kafka.nodes[0].start();
  status = 200;
  await publishUntilAccepted(cw, event);
  await crm.logged({ delivered: 2 });
  await eventually(async () => expect(await readiness()).toBe(200));
});

/** Adds node 2 to the cluster. It is no controller, so node 1 keeps its quorum without it. */
async function addBroker() {
  const ofFirst = (file, name) =>
    readFileSync(join(dir.path, 'node-1', file), 'utf8')
      .split('\n')
      .find((line) => line.startsWith(`${name}=`))
      .slice(name.length + 1);
  // This is all that formatting would write for a broker, and it spares the start of one JVM.
  const data = join(dir.path, 'second/node-1/data');
  mkdirSync(data, { recursive: true });
  const clusterId = ofFirst('data/meta.properties', 'cluster.id');
  writeFileSync(join(data, 'meta.properties'), `version=1\nnode.id=2\ncluster.id=${clusterId}\n`);
  const { nodes } = await startKafka({
    dir: join(dir.path, 'second'),
    jvmFlags: ['-Xms64m', '-Xmx256m', '-Xmn32m'],
    properties: ({ listeners }) => ({
      'process.roles': 'broker',
      'node.id': 2,
      'controller.quorum.voters': ofFirst('server.properties', 'controller.quorum.voters'),
      listeners: listeners.split(',')[0],
    }),
  });
  return nodes[0];
}

// Last, since it leaves the topics with a replica that is dead.
test('a change of leader under load, planned and by kill -9, loses nothing and keeps order', async () => {
  second = await addBroker();
  const topics = ['events.order', 'deliveries', 'held', 'attempts'].map((name) => cw.topic(name));
  const ledBy = (leader, replicasInSync) =>
    eventually(
      async () => {
        const found = await withAdmin(cw, (admin) => admin.fetchTopicMetadata({ topics }));
        const states = found.topics.map(({ partitions: [first] }) => [first.leader, first.isr.length]);
        expect(states).toEqual(topics.map(() => [leader, replicasInSync]));
      },
      { everyMs: 250 },
    );
  const gates = [answerGate(), answerGate()];
  const plain = await subscribe(cw, gates[0].answer, { timeout_ms: 30_000 });
  const ordered = await subscribe(cw, gates[1].answer, {
    event_types: [plain.type],
    ordering: 'entity',
    timeout_ms: 30_000,
  });
  const shop = startShop('shop', plain.type, (events) => publishUntilAccepted(cw, events));
  const flows = () => {
    const before = ordered.requests.length;
    return eventually(() => expect(ordered.requests.length).toBeGreaterThan(before + 20));
  };

  try {
    await flows();
    // The controller hands each partition to its first replica, once that has caught up.
    const partitionAssignment = [{ partition: 0, replicas: [2, 1] }];
    await withAdmin(cw, (admin) =>
      admin.alterPartitionReassignments({ topics: topics.map((topic) => ({ topic, partitionAssignment })) }),
    );
    await ledBy(2, 2);
    await flows();
    await Promise.all(gates.map((gate) => gate.close()));
    await second.kill();
    for (const gate of gates) gate.open();
    await ledBy(1, 1);
    await flows();
  } finally {
    await shop.stop();
  }

  const events = await shop.stop();
  await Promise.all([plain, ordered].map((endpoint) => endpoint.logged({ delivered: events.length })));
  expect(new Set(plain.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(events.length);
  expectInOrder(ordered, events);
}, 180_000);
