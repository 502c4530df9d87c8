import { setTimeout as sleep } from 'node:timers/promises';
import { markEnd, withAdmin } from './flows/kafka-admin.js';
import { stallLog } from './flows/stalled-log.js';
import { closeReceivers, subscribe, range } from './flows/subscribe.js';
import { answerGate, expectInOrder, publishUntilAccepted, startShop } from './flows/under-load.js';
import { eventually, install, kcat } from './rig/index.js';

// The API is on no event's way. Its jobs have a crash test of their own.
const PROCESSES = { ingest: ['ingest'], fanout: ['fanout'], delivery: ['delivery'], audit: ['audit', 'api'] };

let cw;
const running = {};
const start = async (name) => (running[name] = await cw.serve(PROCESSES[name]));
beforeAll(async () => {
  cw = await install();
  await Promise.all(Object.keys(PROCESSES).map(start));
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const idsOf = (requests) => requests.map(({ headers }) => headers['webhook-id']);

/** Freezes a service at a moment when its topic has records that it has not committed. */
const freezeAtWork = (name, topic) =>
  withAdmin(cw, (admin) =>
    eventually(async () => {
      process.kill(running[name].pid, 'SIGCONT');
      const uncommitted = await markEnd(cw, admin, name, topic);
      process.kill(running[name].pid, 'SIGSTOP');
      expect(await uncommitted()).toBeGreaterThan(0);
    }),
  );

test('kill -9 of each service with work in flight loses nothing and keeps order, and the log shows it all', async () => {
  const listed = async () => (await cw.sql('SELECT count(*) FROM events WHERE listed'))[0].count;
  const listedBefore = await listed();
  const failed = new Set();
  const failsSomeOnce = ({ headers: { 'webhook-id': id } }) => {
    if (!id.endsWith('0') || failed.has(id)) return 200;
    failed.add(id);
    return 500;
  };
  const gates = [answerGate(failsSomeOnce), answerGate()];
  const erp = await subscribe(cw, gates[0].answer, { retry_schedule_seconds: [1, 1], timeout_ms: 30_000 });
  const ordered = await subscribe(cw, gates[1].answer, {
    event_types: [erp.type],
    ordering: 'entity',
    timeout_ms: 30_000,
  });
  const shops = [
    startShop('http', erp.type, (events) => publishUntilAccepted(cw, events)),
    startShop('inbox', erp.type, (events) => kcat.produce(cw.brokers, cw.topic('inbox'), events, { key: 'shop' })),
  ];
  const stopShops = () => Promise.all(shops.map((shop) => shop.stop()));
  const restarts = [];
  const crash = async (name) => {
    await running[name].kill();
    restarts.push(start(name));
  };

  try {
    await eventually(() => expect(ordered.requests.length).toBeGreaterThan(40));
    await Promise.all(gates.map((gate) => gate.close()));
    await crash('delivery');
    for (const gate of gates) gate.open();

    const release = await stallLog(cw);
    const writers = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`;
    await eventually(async () => expect(await cw.sql(writers)).not.toEqual([]));
    await crash('audit').finally(release);

    await freezeAtWork('fanout', 'events.order');
    await crash('fanout');
    await freezeAtWork('ingest', 'inbox');
    await crash('ingest');
    await Promise.all(restarts);
  } finally {
    await stopShops();
  }

  const published = (await stopShops()).flat();
  for (const [index, receiver] of [erp, ordered].entries()) {
    await receiver.logged({ delivered: published.length });
    const ids = idsOf(receiver.requests);
    expect(new Set(ids).size).toBe(published.length);
    // What was open at the crash has come again, under its id.
    expect(idsOf(gates[index].held).filter((id) => ids.indexOf(id) === ids.lastIndexOf(id))).toEqual([]);
  }
  expectInOrder(ordered, published);
  expect(await listed()).toBe(listedBefore + published.length);
}, 180_000);

test('processes that start together, join during a slow send and leave by SIGTERM send each delivery once', async () => {
  expect(await running.delivery.stop()).toBe(0);
  const quick = await Promise.all(range(4).map(() => subscribe(cw)));
  for (const endpoint of quick) await endpoint.publishMany(25);
  const [first] = await Promise.all([cw.serve(['delivery']), start('delivery')]);

  // The send outlasts the group's session timeout, and must not be taken for lost.
  const slow = await subscribe(cw, () => (slow.requests.length === 1 ? sleep(9000, 200) : 200), {
    max_concurrency: 1,
    timeout_ms: 30_000,
  });
  await slow.publishMany(10);
  await eventually(() => expect(slow.requests).not.toEqual([]));
  const [code, joined] = await Promise.all([first.stop(), cw.serve(['delivery'])]);
  expect(code).toBe(0);

  for (const [endpoint, count] of [...quick.map((endpoint) => [endpoint, 25]), [slow, 10]]) {
    await endpoint.logged({ delivered: count });
    expect(endpoint.requests).toHaveLength(count);
  }
  await joined.stop();
});
