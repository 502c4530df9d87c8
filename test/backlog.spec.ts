import { setTimeout as sleep } from 'node:timers/promises';
import { closeReceivers, dataOf, inTurn, range, subscribe } from './flows/subscribe.js';
import { eventually, install, kcat } from './rig/index.js';

let cw;
beforeAll(async () => {
  // One partition, so that every endpoint shares it with the sick ones.
  cw = await install({ env: { CARTWIRE_KAFKA_PARTITIONS: '1', CARTWIRE_DISABLE_AFTER_SECONDS: '6' } });
  await cw.serve();
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const statusOf = async ({ id }) => (await cw.api('GET', `/v1/endpoints/${id}`)).body.status;

test.concurrent.each(['paused', 'disabled'])(
  'a %s endpoint has its events held, then gets them oldest first',
  async (status) => {
    const erp = await subscribe(cw, undefined, { max_concurrency: 1 });
    await erp.change({ status });
    for (const n of range(3)) await erp.publish({ data: { n } });
    await erp.logged({ held: 3 });
    expect(erp.requests).toEqual([]);
    await erp.change({ status: 'active' });
    await erp.logged({ delivered: 3 });
    expect(erp.requests.map((request) => dataOf(request).n)).toEqual([0, 1, 2]);
  },
);

test.concurrent("a paused store's events wait while the endpoint's other stores flow", async () => {
  await cw.api('POST', '/v1/stores', { id: 'resting', name: 'Resting' });
  const erp = await subscribe(cw);
  await cw.api('PATCH', '/v1/stores/resting', { paused: true });
  await erp.publishAll([{ store_id: 'resting' }, { store_id: 'resting' }, {}]);
  await erp.logged({ held: 2, delivered: 1 });
  await eventually(async () =>
    expect(
      await cw.sql(`SELECT FROM backlog WHERE endpoint_id = $1 AND state = 'store_paused'`, [erp.id]),
    ).toHaveLength(2),
  );
  await cw.api('PATCH', '/v1/stores/resting', { paused: false });
  await erp.logged({ delivered: 3 });
  expect(erp.requests).toHaveLength(3);
});

test.concurrent('410 disables the endpoint and holds its events until it is enabled', async () => {
  const erp = await subscribe(cw, inTurn(410, 200));
  const first = await erp.publish();
  await eventually(async () => expect(await statusOf(erp)).toBe('disabled'));
  await erp.publish();
  await erp.logged({ held: 2 });
  await erp.change({ status: 'active' });
  await erp.logged({ delivered: 2 });
  expect((await erp.settled(first, 'delivered')).attempts).toMatchObject([{ status_code: 410 }, { status_code: 200 }]);
});

test.concurrent('failing for long enough disables an endpoint, and enabling it starts the count again', async () => {
  let lastFailure = Infinity;
  const answer = () => (erp.requests.length > lastFailure ? 200 : 500);
  const erp = await subscribe(cw, answer, { retry_schedule_seconds: range(50).map(() => 0.5) });
  await erp.publish();
  await eventually(async () => expect(await statusOf(erp)).toBe('disabled'));
  expect(erp.requests.at(-1).at - erp.requests[0].at).toBeGreaterThanOrEqual(5000);
  await erp.logged({ held: 1 });

  lastFailure = erp.requests.length + 2;
  await erp.change({ status: 'active' });
  await erp.logged({ delivered: 1 });
  expect(await statusOf(erp)).toBe('active');
});

test.concurrent(
  'the breaker spares a receiver that is down, spends no attempts, and all arrive once it is back',
  async () => {
    let status = 503;
    const erp = await subscribe(cw, () => status, { max_concurrency: 4, retry_schedule_seconds: [1, 1, 1, 1] });
    await erp.publishMany(300);
    await eventually(async () =>
      expect(await cw.sql('SELECT breaker_open FROM endpoint_health WHERE endpoint_id = $1', [erp.id])).toEqual([
        { breaker_open: true },
      ]),
    );
    expect(erp.requests.length).toBeLessThan(30);
    status = 200;
    // On a slow machine it has by now been failing for the 6 s after which this installation disables it.
    await eventually(async () => {
      if ((await statusOf(erp)) === 'disabled') await erp.change({ status: 'active' });
      expect(await erp.deliveries('status=delivered')).not.toEqual([]);
    });
    await erp.logged({ delivered: 300 });
    expect(erp.requests.length).toBeLessThan(330);
  },
);

test.concurrent(
  'a receiver that never answers holds only its own slots, and its events leave the partition',
  async () => {
    const hanging = await subscribe(cw, () => undefined, { max_concurrency: 5, timeout_ms: 30_000 });
    const healthy = await subscribe(cw);
    await hanging.publishMany(200);
    await healthy.settled(await healthy.publish(), 'delivered');
    await hanging.logged({ held: 195, pending: 5 });
    expect(hanging.requests).toHaveLength(5);
  },
);

test.concurrent('concurrency and rate hold over first sends, retries and the backlog', async () => {
  let [inFlight, most] = [0, 0];
  const erp = await subscribe(
    cw,
    async (request) => {
      const first = erp.requests.find(({ body }) => body.equals(request.body)) === request;
      most = Math.max(most, ++inFlight);
      await sleep(120);
      inFlight--;
      return first && dataOf(request).n % 4 === 0 ? 500 : 200;
    },
    { max_concurrency: 2, retry_schedule_seconds: [0.1] },
  );
  const limited = await subscribe(
    cw,
    (request) => (limited.requests.length % 4 === 0 && dataOf(request).n < 30 ? 500 : 200),
    { rate_limit_per_second: 10, retry_schedule_seconds: range(9).map(() => 0.1) },
  );
  const startedAt = Date.now();
  await Promise.all([erp.publishMany(60), limited.publishMany(40)]);
  await Promise.all([erp.logged({ delivered: 60 }), limited.logged({ delivered: 40 })]);
  expect([most, erp.requests.length]).toEqual([2, 75]);
  limited.requests.forEach(({ at }, index) => expect(at - startedAt).toBeGreaterThanOrEqual(index * 100 - 20));
});

test('work that was held for 30 days goes to the DLQ', async () => {
  const erp = await subscribe(cw, undefined, { status: 'paused' });
  const id = await erp.publish();
  await erp.logged({ held: 1 });
  await eventually(async () =>
    expect(await cw.sql('SELECT FROM backlog WHERE endpoint_id = $1', [erp.id])).toHaveLength(1),
  );
  await cw.sql(
    `UPDATE backlog SET accepted_at = accepted_at - interval '31 days', held_at = held_at - interval '31 days' WHERE endpoint_id = $1`,
    [erp.id],
  );
  await eventually(async () => {
    const letters = (await kcat.consume(cw.brokers, cw.topic('dlq'))).map(({ value }) => JSON.parse(value));
    expect(letters.filter(({ event }) => event.id === id)).toMatchObject([{ reason: 'expired', attempts: 0 }]);
  });
  await eventually(async () =>
    expect(await cw.sql('SELECT FROM backlog WHERE endpoint_id = $1', [erp.id])).toEqual([]),
  );
});

test('one switch holds everything', async () => {
  const erp = await subscribe(cw);
  expect(await cw.api('PATCH', '/v1/installation', { paused: true })).toMatchObject({ status: 200 });
  await erp.publishMany(3);
  await erp.logged({ held: 3 });
  await cw.api('PATCH', '/v1/installation', { paused: false });
  await erp.logged({ delivered: 3 });
});
