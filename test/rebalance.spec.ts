import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { ensureTopics, KafkaTransport, Pacer, prefixed, Producer, withAdmin } from '#kafka';
import { deferred, readConfig } from '#runtime';
import { eventually, kcat } from './rig/index.js';

const config = readConfig({
  CARTWIRE_KAFKA_BROKERS: process.env.CARTWIRE_TEST_KAFKA_BROKERS,
  CARTWIRE_KAFKA_PARTITIONS: '6',
  CARTWIRE_TOPIC_PREFIX: `t${randomBytes(5).toString('hex')}`,
});
const topic = prefixed(config, 'deliveries');
const inbox = prefixed(config, 'inbox');
const transports = [];
beforeAll(() => ensureTopics(config, ['deliveries', 'inbox']));
afterAll(async () => {
  await Promise.all(transports.map((transport) => transport.close()));
  await withAdmin(config, (admin) => admin.deleteTopics({ topics: [topic, inbox] }));
});

function newTransport() {
  const transport = new KafkaTransport(config, new Producer(config, { partitionsOf: () => 6 }), new Pacer(config));
  transports.push(transport);
  return transport;
}

function join(group) {
  const transport = newTransport();
  const member = { owned: [], partitions: [], leave: () => transport.close() };
  const assigned = (partitions) =>
    Object.assign(member, { partitions, owned: partitions.map(({ partition }) => partition) });
  transport.watch(group, { assigned });
  transport.subscribe({ group, topics: ['deliveries'] }, () => undefined);
  return member;
}

const sharedBy = (...members) =>
  eventually(() => {
    expect(members.map(({ owned }) => owned.length)).toEqual(members.map(() => 6 / members.length));
    expect(members.flatMap(({ owned }) => owned).sort()).toEqual([0, 1, 2, 3, 4, 5]);
    return members.map(({ owned }) => owned);
  });

test.concurrent('when a member joins or leaves, the others keep all the partitions that they can', async () => {
  const [a, b] = [join('sticky'), join('sticky')];
  const ofTwo = await sharedBy(a, b);
  const c = join('sticky');
  const ofThree = await sharedBy(a, b, c);
  for (const index of [0, 1]) expect(ofTwo[index]).toEqual(expect.arrayContaining(ofThree[index]));
  await a.leave();
  const ofRest = await sharedBy(b, c);
  for (const index of [0, 1]) expect(ofRest[index]).toEqual(expect.arrayContaining(ofThree[index + 1]));
});

test.concurrent('a note of any length reaches each next owner, until Kafka drops its record', async () => {
  const notes = ['', 'short', ...[3500, 3501, 200_000, 10_000].map((length) => 'n'.repeat(length))];
  async function ownAll() {
    const member = join('notes');
    await sharedBy(member);
    return {
      ...member,
      notes: member.partitions.toSorted((a, b) => a.partition - b.partition).map(({ note }) => note),
    };
  }
  const first = await ownAll();
  for (const one of first.partitions) one.note = notes[one.partition];
  await first.leave();
  const second = await ownAll();
  expect(second.notes).toEqual(notes);
  await second.leave();
  await withAdmin(config, async (admin) => {
    const ends = await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({ topic, partitions: ends.filter(({ partition }) => partition === 5) });
  });
  expect((await ownAll()).notes).toEqual(notes.with(5, ''));
});

test.concurrent("a member with only kafkajs's own assigner, as in earlier releases, can join and leave", async () => {
  const current = join('mixed');
  await sharedBy(current);
  const kafka = new kafkajs.Kafka({ brokers: config.kafkaBrokers, logLevel: kafkajs.logLevel.NOTHING });
  const consumer = kafka.consumer({ groupId: prefixed(config, 'mixed'), maxWaitTimeInMs: 50, heartbeatInterval: 50 });
  const earlier = { owned: [] };
  consumer.on('consumer.group_join', ({ payload }) => (earlier.owned = payload.memberAssignment[topic]));
  try {
    await consumer.subscribe({ topic });
    await consumer.run({ eachBatch: async () => undefined });
    await sharedBy(current, earlier);
    await current.leave();
    await sharedBy(earlier);
    const next = join('mixed');
    await sharedBy(earlier, next);
    await consumer.disconnect();
    await sharedBy(next);
  } finally {
    await consumer.disconnect();
  }
});

test.concurrent(
  'a topic that is made anew between two fetches is read from its start, and no record twice',
  async () => {
    const produce = (values) => kcat.produce(config.kafkaBrokers, inbox, values, { partition: 0 });
    const [reached, replaced] = [deferred(), deferred()];
    const read = [];
    const admit = async (waiting) => {
      reached.resolve();
      await replaced.promise;
      return waiting.length;
    };
    // This record fills the consumer's queue, so that it fetches nothing until the record is admitted.
    await produce(['old'.padEnd(300_000)]);
    newTransport().subscribe({ group: 'anew', topics: ['inbox'], admit }, ({ records }) => {
      read.push(...records.map(({ value }) => String(value).trim()));
    });
    await reached.promise;
    await withAdmin(config, async (admin) => {
      await admin.deleteTopics({ topics: [inbox] });
      const topics = [{ topic: inbox, numPartitions: 6 }];
      await eventually(async () => expect(await admin.createTopics({ waitForLeaders: false, topics })).toBe(true));
    });
    // A gap of less than 250 ms between fetches is trusted.
    await Promise.all([produce(['first', 'second', 'third']), sleep(300)]);
    replaced.resolve();
    await eventually(() => expect(read).toContain('first'));
    expect(read).toEqual(['old', 'first', 'second', 'third']);
  },
);
