import { Webhook } from 'standardwebhooks';
import { writePack } from '#contracts';
import { closeReceivers, dataOf, inTurn, range, subscribe } from './flows/subscribe.js';
import { eventually, install, kcat } from './rig/index.js';

let cw, fanout, services;
beforeAll(async () => {
  cw = await install();
  [services, fanout] = await Promise.all([cw.serve(['ingest', 'delivery', 'audit', 'api']), cw.serve(['fanout'])]);
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);
const recordsOn = async (topic, text) =>
  (await kcat.consume(cw.brokers, cw.topic(topic))).filter(({ value }) => value.includes(text));

describe('an event', () => {
  test.concurrent('goes from the inbox to a verifying receiver, to a new consumer and into the log', async () => {
    const erp = await subscribe(cw);
    const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
    const event = { type: erp.type, created_at: '2027-01-01T10:00:00Z', data: { object: { id: '1001' } } };
    await kcat.produce(cw.brokers, cw.topic('inbox'), [JSON.stringify(event)], { headers: { traceparent } });
    await erp.arrived(1);

    const [request] = erp.requests;
    const id = request.headers['webhook-id'];
    expect(verify(erp.secret, request)).toEqual({
      ...event,
      id,
      schema_version: 1,
      store_id: 'default',
      created_at: '2027-01-01T10:00:00.000Z',
    });
    expect(request.headers).toMatchObject({
      traceparent,
      'user-agent': expect.stringMatching(/^Cartwire-Webhooks\/\d/),
      'content-length': String(request.body.length),
    });
    expect(await recordsOn('events.order', id)).toMatchObject([
      { key: 'default/order/1001', value: request.body.toString(), headers: { traceparent } },
    ]);
    expect((await erp.settled(id, 'delivered')).attempts).toMatchObject([
      { number: 1, status_code: 200, latency_ms: expect.any(Number) },
    ]);
  });

  test.concurrent.each([
    '{"z":1,"id":9007199254740993,"total":19.90,"q":1e2}',
    '{"note":"a\\u0000b"}',
    '{ "b":"é", "2":0, "1":"\\/" }',
  ])('keeps the bytes of %s through first send, retry, replay and the log', async (data) => {
    const erp = await subscribe(cw, inTurn(500, 200), { retry_schedule_seconds: [0.1] });
    const { id } = (await cw.publish(`{"data": ${data} ,"type":"${erp.type}"}`)).body;
    const delivery = await erp.settled(id, 'delivered');
    await cw.api('POST', `/v1/deliveries/${delivery.id}/replay`);
    await erp.arrived(3);

    for (const request of erp.requests) {
      expect(request.body.toString().endsWith(`"data":${data}}`)).toBe(true);
      expect(request.body).toEqual(erp.requests[0].body);
      expect(request.headers['webhook-id']).toBe(id);
      verify(erp.secret, request);
    }
    expect((await cw.api('GET', `/v1/events/${id}`)).text).toContain(data);
  });

  test.concurrent('reaches an endpoint made just before it, and never one made after it', async () => {
    const first = await subscribe(cw);
    const ids = [];
    for (const n of range(10)) {
      const before = await first.publish();
      const late = await subscribe(cw, undefined, { event_types: [first.type] });
      ids.push({ before, late, after: await first.publish({ data: { n } }) });
    }
    await first.logged({ delivered: 20 });
    for (const [n, { before, late, after }] of ids.entries()) {
      await late.logged({ delivered: 19 - 2 * n });
      const seen = late.requests.map(({ headers }) => headers['webhook-id']);
      expect(seen).toContain(after);
      expect(seen).not.toContain(before);
    }
  });

  test.concurrent('goes only to the endpoints of its store', async () => {
    await cw.api('POST', '/v1/stores', { id: 'de', name: 'Germany', account_id: 'acme' });
    const germany = await subscribe(cw, undefined, { store_ids: ['de'] });
    await germany.publish();
    const id = await germany.publish({ store_id: 'de' });
    await germany.logged({ delivered: 1 });
    expect(germany.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
      { id, store_id: 'de', account_id: 'acme' },
    ]);
  });

  test.concurrent('is pending while its receiver takes its time', async () => {
    let answer;
    const erp = await subscribe(cw, () => new Promise((resolve) => (answer = resolve)), { timeout_ms: 30_000 });
    const id = await erp.publish();
    await erp.settled(id, 'pending');
    answer(204);
    await erp.settled(id, 'delivered');
  });
});

describe('a failure', () => {
  test.concurrent(
    'is retried on schedule, each attempt logged and signed afresh, then dead-lettered and replayed',
    async () => {
      const erp = await subscribe(
        cw,
        (_, response) => (erp.requests.length > 3 ? 200 : void response.writeHead(503).end('later')),
        { retry_schedule_seconds: [1.5, 0.5] },
      );
      const id = await erp.publish();
      const failed = await erp.settled(id, 'failed');
      expect(failed.attempts).toMatchObject([1, 2, 3].map((number) => ({ number, status_code: 503 })));
      const [first, second, third] = erp.requests;
      expect(second.at - first.at).toBeGreaterThanOrEqual(1200);
      expect(third.at - second.at).toBeGreaterThanOrEqual(400);
      expect(second.headers['webhook-timestamp']).not.toBe(first.headers['webhook-timestamp']);

      const letter = await eventually(async () => {
        const letters = await recordsOn('dlq', id);
        expect(letters).toHaveLength(1);
        return letters[0];
      });
      expect(JSON.parse(letter.value)).toMatchObject({
        delivery_id: failed.id,
        reason: 'exhausted',
        attempts: 3,
        last_status_code: 503,
        event: { id },
      });
      const line = services.logs.map((text) => JSON.parse(text)).find(({ delivery_id }) => delivery_id === failed.id);
      expect(line.trace_id).toBe(first.headers.traceparent.split('-')[1]);

      await cw.api('POST', `/v1/deliveries/${failed.id}/replay`);
      expect((await erp.settled(id, 'delivered')).attempts.at(-1)).toMatchObject({ number: 4, status_code: 200 });
    },
  );

  test.concurrent.each([400, 404, 302])(
    'with %i is dead-lettered at once, unless the endpoint retries any',
    async (status) => {
      const strict = await subscribe(cw, inTurn(status, 200), { retry_schedule_seconds: [0] });
      const patient = await subscribe(cw, inTurn(status, 200), { retry_schedule_seconds: [0], retry_on: 'any' });
      expect((await strict.settled(await strict.publish(), 'failed')).attempts).toHaveLength(1);
      expect((await patient.settled(await patient.publish(), 'delivered')).attempts).toHaveLength(2);
    },
  );

  test.concurrent('waits as long as Retry-After asks, over more than one hop', async () => {
    const erp = await subscribe(
      cw,
      (_, response) => (response.setHeader('retry-after', '7'), erp.requests.length > 1 ? 200 : 429),
      { retry_schedule_seconds: [0.1] },
    );
    await erp.settled(await erp.publish(), 'delivered');
    expect(erp.requests[1].at - erp.requests[0].at).toBeGreaterThanOrEqual(7000);
  });

  test.concurrent('with a long wait goes to the topic of its tier', async () => {
    const erp = await subscribe(cw, () => 500, { retry_schedule_seconds: [1800] });
    const id = await erp.publish();
    await erp.settled(id, 'retrying');
    await eventually(async () => expect(await recordsOn('retry.30m', id)).toHaveLength(1));
  });

  test.concurrent("is retried at the endpoint's current URL, with its current secret", async () => {
    const [old, moved] = [await subscribe(cw, () => 500, { retry_schedule_seconds: [3] }), await subscribe(cw)];
    await old.publish();
    await old.arrived(1);
    await old.change({ url: (await cw.api('GET', `/v1/endpoints/${moved.id}`)).body.url, secret: moved.secret });
    await moved.arrived(1);
    verify(moved.secret, moved.requests[0]);
  });

  test.concurrent('is not retried once a replay has succeeded', async () => {
    const erp = await subscribe(
      cw,
      ({ body }) => (erp.requests.filter((other) => other.body.equals(body)).length > 1 ? 200 : 500),
      { retry_schedule_seconds: [4] },
    );
    const replayed = await erp.publish();
    await cw.api('POST', `/v1/deliveries/${(await erp.settled(replayed, 'retrying')).id}/replay`);
    await erp.settled(replayed, 'delivered');
    // This one's retry is due after the first one's would have been.
    await erp.change({ retry_schedule_seconds: [6.1] });
    await erp.settled(await erp.publish(), 'delivered');
    expect(erp.requests.filter(({ headers }) => headers['webhook-id'] === replayed)).toHaveLength(2);
  });

  test.concurrent('ends visibly when its endpoint is deleted', async () => {
    const erp = await subscribe(cw, () => 500, { retry_schedule_seconds: [3] });
    await erp.settled(await erp.publish(), 'retrying');
    await erp.change({ status: 'paused' });
    await erp.settled(await erp.publish(), 'held');
    await cw.api('DELETE', `/v1/endpoints/${erp.id}`);
    await erp.logged({ cancelled: 2 });
    await eventually(async () =>
      expect(await cw.sql('SELECT FROM backlog WHERE endpoint_id = $1', [erp.id])).toEqual([]),
    );
  });
});

test('a repeat makes no second delivery, also after fanout has forgotten it, and a reused key is rejected', async () => {
  const erp = await subscribe(cw);
  const event = { idempotency_key: 'order-7', data: { object: { id: 7 }, n: 1 } };
  const [id, again] = await erp.publishAll([event, event]);
  expect([again, await erp.publish(event)]).toEqual([id, id]);
  await erp.logged({ delivered: 1 });

  await fanout.stop();
  await erp.publish(event);
  await erp.publish({ ...event, data: { object: { id: 7 }, n: 2 } });
  await erp.publish({ data: { object: { id: 7 }, n: 3 } });
  fanout = await cw.serve(['fanout']);
  await erp.logged({ delivered: 2 });
  expect(erp.requests.map((request) => dataOf(request).n)).toEqual([1, 3]);
  const [rejected] = await recordsOn('rejected', id);
  expect(JSON.parse(rejected.value).code).toBe('conflict');
  expect(Buffer.from(JSON.parse(rejected.value).value_base64, 'base64').toString()).toContain('"n":2');
});

test('steps that repeat, come out of order or hold text that Postgres refuses leave the right log', async () => {
  const erp = await subscribe(cw, undefined, { status: 'paused' });
  const id = await erp.publish();
  await erp.settled(id, 'held');
  const [{ accepted_at }] = await cw.sql('SELECT accepted_at FROM events WHERE id = $1', [id]);
  const event = { id, type: erp.type, store_id: 'default', accepted_at: accepted_at.getTime(), traceparent: '' };
  const step = (sequence, status, attempt) => ({
    event,
    endpoint_id: erp.id,
    sequence,
    status,
    at: Date.now() + sequence,
    attempt: { url: 'http://127.0.0.1/', latency_ms: 1, ...attempt },
  });
  const failed = step(2, 'retrying', { status_code: null, error: 'a\0b\ud83d\t\\u0000' });
  const delivered = step(3, 'delivered', { status_code: 200 });
  await kcat.produce(cw.brokers, cw.topic('attempts'), [writePack('steps', [delivered, failed, delivered, failed])]);
  await eventually(async () =>
    expect((await erp.settled(id, 'delivered')).attempts).toMatchObject([
      { number: 1, error: 'a\uFFFDb\uFFFD\t\\u0000' },
      { number: 2, status_code: 200 },
    ]),
  );
});

test('a stray record on a topic of ours is rejected and blocks nothing', async () => {
  const erp = await subscribe(cw);
  for (const topic of ['events.order', 'deliveries', 'held', 'attempts', 'retry.5s'])
    for (const partition of range(4))
      await kcat.produce(cw.brokers, cw.topic(topic), ['{"stray":true}'], { partition });
  await erp.settled(await erp.publish(), 'delivered');
  await eventually(async () =>
    expect(await recordsOn('rejected', Buffer.from('{"stray":true}').toString('base64'))).toHaveLength(20),
  );
});
