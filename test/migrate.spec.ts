import kafkajs, { type Admin } from 'kafkajs';
import { eventually, install, type Installation } from './rig/index.js';

const ROOMY = { 'max.message.bytes': '4194304' };

let cw: Installation;
let admin: Admin;

async function makeTopic(name: string, numPartitions: number, settings: Record<string, string>): Promise<void> {
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  await admin.createTopics({ waitForLeaders: false, topics: [{ topic: cw.topic(name), numPartitions, configEntries }] });
}

async function dropTopic(name: string): Promise<void> {
  await admin.deleteTopics({ topics: [cw.topic(name)] });
  await eventually(async () => expect(await admin.listTopics()).not.toContain(cw.topic(name)));
}

beforeEach(async () => {
  cw = await install({ migrate: false, env: { CARTWIRE_KAFKA_PARTITIONS: '1' } });
  admin = new kafkajs.Kafka({ brokers: cw.brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
  await admin.connect();
});

afterEach(() => Promise.all([admin.disconnect(), cw.stop()]));

test("names every setting of an operator's topic that would lose events, and makes nothing", async () => {
  await makeTopic('held', 1, { 'cleanup.policy': 'compact', 'retention.ms': '60000', 'message.timestamp.type': 'LogAppendTime' });
  const { code, stderr } = await cw.cli(['migrate']);
  expect(code).toBe(1);
  for (const setting of ['cleanup.policy', 'retention.ms', 'message.timestamp.type', 'max.message.bytes'])
    expect(stderr).toContain(`${cw.topic('held')}: ${setting} is `);
  expect(await admin.listTopics()).not.toContain(cw.topic('inbox'));
});

test("uses an operator's topic with the partitions it has, and can run twice at once", async () => {
  await makeTopic('deliveries', 3, { ...ROOMY, 'retention.bytes': '1000000000' });
  const runs = await Promise.all([cw.cli(['migrate']), cw.cli(['migrate'])]);
  expect(runs).toMatchObject([{ code: 0 }, { code: 0, stdout: expect.stringContaining('retention.bytes is 1000000000') }]);
  expect(await cw.sql('SELECT partitions FROM installation')).toMatchObject([{ partitions: { deliveries: 3, held: 1 } }]);
});

test('refuses a topic that was made again with fewer partitions', async () => {
  await makeTopic('deliveries', 3, ROOMY);
  await cw.migrate();
  await dropTopic('deliveries');
  await makeTopic('deliveries', 2, ROOMY);
  const { code, stderr } = await cw.cli(['migrate']);
  expect(code).toBe(1);
  expect(stderr).toContain(`${cw.topic('deliveries')}: 2 partitions, and needs 3`);
});
