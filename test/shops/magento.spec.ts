import { fileURLToPath } from 'node:url';
import { eventually, execute, freePort, install, program, receive, type Installation } from '../rig/index.js';
import { readRecordings } from '../shop-day/recording.js';
import { newSource, newStore, SECRET, summary, thin } from './harness.js';
import { mac, signedAt } from './signing.js';

const FLUSH = fileURLToPath(new URL('magento/flush.php', import.meta.url));
const { steps } = readRecordings().find(({ platform }) => platform === 'magento')!;

let cw: Installation;
let php: string;
const closing: { close(): unknown }[] = [];

beforeAll(async () => {
  [cw, php] = await Promise.all([install(), program('php')]);
  await cw.serve();
});

afterAll(() => Promise.all([cw.stop(), ...closing.map((server) => server.close())]));

async function connect() {
  const store = await newStore(cw, closing);
  return { store, source: await newSource(cw, 'magento', store.id) };
}

async function flush(url: string, secret: string, messages: string[]) {
  const settings = { 'cartwire/general/enabled': 1, 'cartwire/http/url': url, 'cartwire/http/secret': secret };
  const rows = messages.map((message, id) => ({ id, entity: `order/${id}`, message }));
  return JSON.parse((await execute(php, [FLUSH], { input: JSON.stringify({ settings, rows }) })).stdout);
}

test.concurrent("the module's publisher counts a message as sent only once Cartwire has it", async () => {
  const { store, source } = await connect();
  const webPage = await receive();
  closing.push(webPage);
  const messages = [thin(1), thin(0), thin(2)].map((message) => JSON.stringify(message));
  for (const [url, secret, error] of [
    [`http://127.0.0.1:${await freePort()}/`, SECRET, 'did not answer'],
    [webPage.url, SECRET, 'answered 200'],
    [source.url, 'another secret', 'answered 401'],
  ])
    expect(await flush(url, secret, messages)).toMatchObject({
      left: [0, 1, 2],
      error: expect.stringContaining(error),
    });

  // Cartwire keeps the second as rejected, so it must not hold up the third.
  expect(await flush(source.url, SECRET, messages)).toEqual({ left: [], output: ['Messages sent: 3'], error: null });
  expect(summary(await store.received(2))).toEqual(['order.placed 1', 'order.placed 2']);
});

test.concurrent('a module that falls silent breaks its source, unless another sender has taken over', async () => {
  const { source } = await connect();
  const expectStatus = (status: string) =>
    eventually(async () => expect((await source.show()).health.status).toBe(status));
  // A flush by hand ends with a heartbeat, or its message would pass for another sender's.
  expect(await flush(source.url, SECRET, [JSON.stringify(thin(2))])).toMatchObject({ left: [], error: null });
  await eventually(async () =>
    expect((await source.show()).activity).toMatchObject({ pinged: { count: 1 }, accepted: { count: 1 } }),
  );
  await cw.sql(`UPDATE source_activity SET last_at = last_at - interval '16 minutes' WHERE source_id = $1`, [
    source.id,
  ]);
  await expectStatus('broken');
  await source.send(thin(1));
  await expectStatus('warning');
});

test("the recorded module's messages name each creation, step and deletion, for a source that cannot load", () => {
  const isNamed = (type: string) => !/\.updated$|^listing\./.test(type);
  for (const { name, webhooks, expected } of steps) {
    const sent = webhooks.map(({ body }) => JSON.parse(body)).filter(({ event_type }) => isNamed(event_type));
    const happened = expected.filter(([type]) => isNamed(type)).map(([type, id]) => `${type} ${id}`);
    expect([name, sent.map((one) => `${one.event_type} ${one.entity_id}`).sort()]).toEqual([name, happened.sort()]);
  }
  const { webhooks } = steps.find(({ name }) => name.startsWith('a product is saved as it was'))!;
  expect(webhooks.map(({ body }) => JSON.parse(body).event_type)).toEqual(['product.updated']);
  expect(JSON.parse(steps[0].webhooks[0].body).event_type).toBe('product.created');
});

test.concurrent('a thin message flows thin without an API, also doubly encoded, but not stale', async () => {
  const { store, source } = await connect();
  expect((await source.send(thin(5))).status).toBe(200);
  await source.send(JSON.stringify(JSON.stringify(thin(5))));
  await source.send(JSON.stringify(JSON.stringify(thin(6))));
  const body = JSON.stringify(thin(7));
  const stale = await source.post(body, signedAt(Math.floor(Date.now() / 1000) - 400, SECRET, body));
  expect([stale.status, stale.body.detail]).toEqual([401, expect.stringContaining('from our clock')]);
  const events = await store.received(2);
  expect(summary(events)).toEqual(['order.placed 5', 'order.placed 6']);
  expect(events[0]).toMatchObject({ created_at: '2026-03-01T09:00:00.000Z', data: { thin: true } });
});

test.concurrent('entity_id 0 is rejected with the observer to use', async () => {
  const { source } = await connect();
  const { status, body } = await source.send(thin(0));
  expect([status, body.detail]).toEqual([422, expect.stringContaining('sales_order_save_commit_after')]);
  expect(await source.rejected(1)).toMatchObject([{ code: 'unsaved_entity' }]);
});

test.concurrent('Mage-OS: CloudEvents, and version 3 with the name in the address', async () => {
  const { store, source } = await connect();
  const send = (message: object, query?: string) => {
    const body = JSON.stringify(message);
    return source.post(body, { 'x-magento-signature': mac(SECRET, body) }, query);
  };
  const [placed, paid] = ['a guest checks out with a coupon', 'the rest is invoiced'].map((name) => {
    const { answers } = steps.find((step) => step.name === name)!;
    return JSON.parse(answers.find(({ request }) => request.includes('/orders/'))!.body);
  });
  const event = { specversion: '1.0', id: 'e1', source: '1', type: 'sales.order.created', data: placed };
  await send(event);
  await send(event);
  await send({ data: paid }, '?type=sales.order.paid');
  expect((await send({ data: paid })).body.detail).toContain('?type=');
  const types = (await store.received(3)).map(({ type }) => type);
  expect(types.sort()).toEqual(['order.paid', 'order.placed', 'order.updated']);
});
