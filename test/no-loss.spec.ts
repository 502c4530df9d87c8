import { setTimeout as sleep } from 'node:timers/promises';
import { closeReceivers, subscribe, range } from './flows/subscribe.js';
import { eventually, install, kcat } from './rig/index.js';

const SERVICES = ['ingest', 'fanout', 'delivery', 'audit', 'api'];

let cw, running;
beforeAll(async () => {
  cw = await install();
  running = Object.fromEntries(await Promise.all(SERVICES.map(async (name) => [name, await cw.serve([name])])));
}, 120_000);
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const idsAt = ({ requests }) => requests.map(({ headers }) => headers['webhook-id']);

test('kill -9 of each service under load loses nothing, and the log shows it all', async () => {
  const failedOnce = new Set();
  const flaky = ({ headers }) =>
    headers['webhook-id'].endsWith('0') && !failedOnce.has(headers['webhook-id'])
      ? (failedOnce.add(headers['webhook-id']), 500)
      : sleep(20, 200);
  const erp = await subscribe(cw, flaky, { retry_schedule_seconds: [1, 1] });
  const crm = await subscribe(cw, undefined, { event_types: [erp.type] });

  let published = 0;
  let loaded = true;
  const events = () => range(20).map(() => ({ type: erp.type, idempotency_key: `k${published++}`, data: {} }));
  const shop = async (send) => {
    while (loaded) await Promise.all([send(events()), sleep(100)]);
  };
  const shops = Promise.all([
    shop((batch) => eventually(async () => expect((await cw.publish(batch)).status).toBe(202), { timeoutMs: 60_000 })),
    shop((batch) =>
      kcat.produce(
        cw.brokers,
        cw.topic('inbox'),
        batch.map((event) => JSON.stringify(event)),
      ),
    ),
  ]);

  const restarts = [];
  for (const name of SERVICES.toReversed()) {
    await sleep(700);
    await running[name].kill();
    restarts.push(cw.serve([name]).then((served) => (running[name] = served)));
  }
  await Promise.all(restarts);
  loaded = false;
  await shops;

  for (const receiver of [erp, crm]) {
    await receiver.logged({ delivered: published });
    expect(new Set(idsAt(receiver)).size).toBe(published);
  }
  expect(await cw.sql('SELECT count(*) FROM events WHERE listed')).toEqual([{ count: published }]);
}, 150_000);

test('processes that start together, join during a slow send and leave by SIGTERM send each delivery once', async () => {
  expect(await running.delivery.stop()).toBe(0);
  const quick = await Promise.all(range(4).map(() => subscribe(cw)));
  for (const endpoint of quick) await endpoint.publishMany(25);
  const [first] = await Promise.all([cw.serve(['delivery']), cw.serve(['delivery'])]);

  // The send outlasts the group's session timeout, and the hand-over has to wait for it.
  const slow = await subscribe(cw, () => (slow.requests.length === 1 ? sleep(9000, 200) : 200), {
    max_concurrency: 1,
    timeout_ms: 20_000,
  });
  await slow.publishMany(10);
  await eventually(() => expect(slow.requests).not.toEqual([]));
  const [code] = await Promise.all([first.stop(), cw.serve(['delivery'])]);
  expect(code).toBe(0);

  for (const [endpoint, count] of [...quick.map((endpoint) => [endpoint, 25]), [slow, 10]]) {
    await endpoint.logged({ delivered: count });
    expect(endpoint.requests).toHaveLength(count);
  }
}, 120_000);
