import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { Webhook } from 'standardwebhooks';
import { tether } from '../apps/cli/src/local/tether.js';
import { closeReceivers, dataOf, range, subscribe } from './flows/subscribe.js';
import { buildReleased, call, CARTWIRE_BIN, cleanEnv, eventually, freePort, scratchDir } from './rig/index.js';

const scratch = scratchDir();
const dir = join(scratch.path, 'data');
const env = { ...cleanEnv(), CARTWIRE_DATA_DIR: dir };
const inFolder = (file) => readFileSync(join(dir, file), 'utf8').trim();
const request = (port, method, path, body) =>
  call(method, `http://127.0.0.1:${port}${path}`, body, inFolder('admin-token'));
const cw = {
  api: (method, path, body) => request(env.CARTWIRE_API_PORT, method, path, body),
  publish: (body) => request(env.CARTWIRE_INGEST_PORT, 'POST', '/ingest/events', body),
};

let released;
let running;
let upgraded = false;
const erps = {};

async function up(bin) {
  let output = '';
  running = tether(process.execPath, [bin, 'up'], 'TERM', { env });
  for (const stream of [running.child.stdout, running.child.stderr]) stream.on('data', (text) => (output += text));
  await eventually(() => expect(output).toContain('Cartwire is ready'), { timeoutMs: 90_000 });
}

/** An endpoint whose receiver answers as `before` says until the upgrade, and takes everything after it. */
async function erpThatAnswers(before, options = {}) {
  const taken = [];
  const answer = (received) => {
    const status = upgraded ? 200 : before(dataOf(received));
    if (status === 200) taken.push(new Webhook(erp.secret).verify(received.body, received.headers).data);
    return status;
  };
  const erp = await subscribe(cw, answer, { retry_schedule_seconds: range(50).map(() => 3), ...options });
  const shows = (counts) =>
    eventually(async () => {
      const found = {};
      for (const { status } of await erp.deliveries()) found[status] = (found[status] ?? 0) + 1;
      expect(found).toEqual(counts);
    });
  const numbers = (entity) => taken.filter((data) => data.entity === entity).map(({ n }) => n);
  return { ...erp, shows, numbers, sorted: () => numbers().sort((a, b) => a - b) };
}

const story = (entity, numbers) => numbers.map((n) => ({ entity_id: entity, data: { entity, n } }));
const keyed = { idempotency_key: 'once', data: { n: 0 } };

const WORK = {
  async delivered() {
    const erp = await erpThatAnswers(() => 200);
    await erp.publish(keyed);
    await erp.shows({ delivered: 1 });
    return erp;
  },
  async searched() {
    const erp = await erpThatAnswers(() => 200);
    await erp.publish({ data: { object: { number: '#1002', email: 'ada@example.com' } } });
    // More than a search reads without the index.
    const unmatched = range(600).map(() => ({ type: 'unmatched', data: {} }));
    for (const events of [unmatched, unmatched]) await cw.publish(events);
    await erp.shows({ delivered: 1 });
    return erp;
  },
  async paused() {
    const erp = await erpThatAnswers(() => 500);
    await erp.change({ status: 'paused' });
    await erp.publishAll(range(30).map((n) => ({ data: { n, text: 'é'.repeat(n === 7 ? 200_000 : 10) } })));
    await erp.shows({ held: 30 });
    return erp;
  },
  async disabled() {
    const erp = await erpThatAnswers(() => 410);
    await erp.publishMany(5);
    await erp.shows({ held: 5 });
    return erp;
  },
  async retrying() {
    const erp = await erpThatAnswers(() => 503);
    const ids = await erp.publishMany(10);
    const { id } = await erp.settled(ids[9], 'retrying');
    await cw.api('POST', `/v1/deliveries/${id}/discard`);
    await erp.shows({ retrying: 9, cancelled: 1 });
    return erp;
  },
  async failed() {
    const erp = await erpThatAnswers(() => 400);
    await erp.publishMany(5);
    await erp.shows({ failed: 5 });
    return erp;
  },
  async ordered() {
    const statusOf = ({ entity, n }) => (n === 0 ? 200 : entity === 'retrying' ? 503 : 400);
    const erp = await erpThatAnswers(statusOf, { ordering: 'entity' });
    await erp.publishAll([...story('retrying', range(5)), ...story('failed', range(5))]);
    await erp.shows({ delivered: 2, retrying: 1, failed: 1, held: 6 });
    return erp;
  },
  unread: () => erpThatAnswers(() => 503),
};

/**
 * Leaves records on `deliveries`, `held` and `attempts` that the released version has written and has not read.
 * Delivery ends by SIGTERM first, because a kill would repeat the retries that it is passing from topic to topic.
 */
async function stopWithUnreadRecords() {
  const [delivery, audit] = ['delivery.pid', 'audit+api.pid'].map((file) => Number.parseInt(inFolder(file)));
  const brokers = [`127.0.0.1:${env.CARTWIRE_LOCAL_KAFKA_PORT}`];
  const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
  const ends = () => Promise.all(['deliveries', 'held'].map((name) => admin.fetchTopicOffsets(`cartwire.${name}`)));
  try {
    await admin.connect();
    // Frozen, `up` cannot start delivery again.
    running.child.kill('SIGSTOP');
    process.kill(delivery, 'SIGTERM');
    await eventually(async () => {
      const { groups } = await admin.describeGroups(['delivery', 'retries', 'held'].map((name) => `cartwire.${name}`));
      expect(groups.map(({ state }) => state)).toEqual(['Empty', 'Empty', 'Empty']);
    });
    process.kill(audit, 'SIGSTOP');
    const before = await ends();
    await erps.unread.publishMany(20);
    await erps.ordered.publishAll([...story('retrying', [5, 6]), ...story('failed', [5, 6])]);
    await eventually(async () => (await ends()).forEach((end, topic) => expect(end).not.toEqual(before[topic])));
  } finally {
    for (const signal of ['SIGTERM', 'SIGCONT']) running.child.kill(signal);
    process.kill(audit, 'SIGKILL');
    await admin.disconnect();
  }
  await running.exited;
}

async function replayFailed(erp) {
  for (const { id } of await erp.deliveries('status=failed'))
    expect((await cw.api('POST', `/v1/deliveries/${id}/replay`)).status).toBeLessThan(300);
}

beforeAll(async () => {
  for (const name of ['API', 'INGEST', 'LOCAL_KAFKA']) env[`CARTWIRE_${name}_PORT`] = String(await freePort());
  released = await buildReleased();
  await up(released.bin);
  await Promise.all(Object.entries(WORK).map(async ([name, leave]) => (erps[name] = await leave())));
  await stopWithUnreadRecords();
  upgraded = true;
  await up(CARTWIRE_BIN);
}, 300_000);

afterAll(async () => {
  await Promise.all([running?.end('SIGTERM'), closeReceivers()]);
  released?.remove();
  scratch.remove();
});

describe('in a data folder that the released version wrote', () => {
  test.concurrent.each([
    ['paused', 30],
    ['disabled', 5],
  ])("a %s endpoint's work stays held, and arrives once it is active", async (name, count) => {
    const erp = erps[name];
    await erps.unread.shows({ delivered: 20 });
    await erp.shows({ held: count });
    expect(erp.numbers()).toEqual([]);
    await erp.change({ status: 'active' });
    await erp.shows({ delivered: count });
    expect(erp.sorted()).toEqual(range(count));
  });

  test.concurrent('waiting retries arrive and keep their earlier attempts, and a discarded one stays so', async () => {
    const erp = erps.retrying;
    await erp.shows({ delivered: 9, cancelled: 1 });
    expect(erp.sorted()).toEqual(range(9));
    const [{ event_id }] = await erp.deliveries('status=delivered');
    const { attempts } = await erp.settled(event_id, 'delivered');
    expect([attempts[0].status_code, attempts.at(-1).status_code]).toEqual([503, 200]);
  });

  test.concurrent('dead letters arrive when they are replayed', async () => {
    await erps.unread.shows({ delivered: 20 });
    await erps.failed.shows({ failed: 5 });
    await replayFailed(erps.failed);
    await erps.failed.shows({ delivered: 5 });
    expect(erps.failed.sorted()).toEqual(range(5));
  });

  test.concurrent(
    "an entity's old, unread and new events arrive in order, behind a retry or a dead letter",
    async () => {
      const erp = erps.ordered;
      await erp.publishAll([...story('retrying', [7, 8]), ...story('failed', [7, 8])]);
      await erp.shows({ delivered: 10, failed: 1, held: 7 });
      expect(erp.numbers('failed')).toEqual([0]);
      await replayFailed(erp);
      await erp.shows({ delivered: 18 });
      expect([erp.numbers('retrying'), erp.numbers('failed')]).toEqual([range(9), range(9)]);
    },
  );

  test.concurrent('its events are indexed, and found by a search', async () => {
    const [{ event_id }] = await erps.searched.deliveries();
    for (const q of ['%231002', 'ADA@example.com'])
      expect((await cw.api('GET', `/v1/events?q=${q}`)).body.data).toMatchObject([
        { id: event_id, order_number: '#1002' },
      ]);
  });

  test.concurrent('records that nobody had read arrive', async () => {
    await erps.unread.shows({ delivered: 20 });
    expect(erps.unread.sorted()).toEqual(range(20));
  });

  test.concurrent('what was delivered is not sent again, even if it is published again', async () => {
    await erps.delivered.publish(keyed);
    await erps.delivered.publish({ data: { n: 1 } });
    await erps.delivered.shows({ delivered: 2 });
    expect(erps.delivered.sorted()).toEqual([0, 1]);
  });
});
