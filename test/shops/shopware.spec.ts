import { createHmac, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { call, eventually, install, receive, scratchDir, type Installation, type Receiver } from '../rig/index.js';

const APP_SECRET = 'the secret in the manifest';
const mac = (secret: string, text: string) => createHmac('sha256', secret).update(text).digest('hex');

let cartwire: Installation;
let receiver: Receiver;
const servers: Receiver[] = [];
const scratch = scratchDir();

beforeAll(async () => {
  cartwire = await install();
  await cartwire.serve();
  receiver = await receive();
  await cartwire.api('POST', '/v1/endpoints', { url: receiver.url, ordering: 'entity' });
});

afterAll(async () => {
  await Promise.all([cartwire.stop(), ...[receiver, ...servers].map((server) => server.close())]);
  scratch.remove();
});

/** A shop's Admin API that has these orders. */
async function adminApi(orders: { id: string }[] = []) {
  const revoked = new Set<string>();
  const server = await receive(({ url, body, headers }, response) => {
    const { ids, client_id } = JSON.parse(body.toString());
    const key = client_id ?? headers.authorization?.replace('Bearer ', '');
    if (revoked.has(key)) return void response.writeHead(403).end('{"errors":[{"status":"403"}]}');
    const data = url === '/api/search/order' ? orders.filter(({ id }) => ids?.includes(id)) : [];
    response.end(JSON.stringify(url === '/api/oauth/token' ? { access_token: key, expires_in: 600 } : { data }));
  });
  servers.push(server);
  const logins = () => server.requests.filter(({ url }) => url === '/api/oauth/token');
  return {
    url: server.url,
    revoke: (key: string) => revoked.add(key),
    keysSeen: () => logins().map(({ body }) => JSON.parse(body.toString()).client_id),
  };
}

/** A source, and the requests that a shop makes to it. */
async function newSource(settings = {}) {
  const made = await cartwire.api('POST', '/v1/sources', { platform: 'shopware', secret: APP_SECRET, ...settings });
  const { id } = made.body;
  const url = new URL(made.body.url, cartwire.ingestUrl).href;

  function post(address: string, message: object, secret: string, previous?: string) {
    const body = JSON.stringify(message);
    const headers = { 'shopware-shop-signature': mac(secret, body) };
    if (previous) headers['shopware-shop-signature-previous'] = mac(previous, body);
    return call('POST', address, body, null, headers);
  }

  function register(shopUrl: string, { shopId = 'shop-1', appSecret = APP_SECRET, issued = '' } = {}) {
    const query = `shop-id=${shopId}&shop-url=${shopUrl}&timestamp=${Math.floor(Date.now() / 1000)}`;
    const headers = { 'shopware-app-signature': mac(appSecret, query) };
    if (issued) headers['shopware-shop-signature'] = mac(issued, query);
    return call('GET', `${url}/register?${query}`, undefined, null, headers);
  }

  const confirm = ({ confirmation_url, secret }, apiKey: string, previous?: string) =>
    post(confirmation_url, { apiKey, secretKey: 'key', shopId: 'shop-1' }, secret, previous);

  return {
    id,
    register,
    confirm,
    /** Gives the issued secret. */
    async installApp(shopUrl: string, apiKey: string): Promise<string> {
      const { body } = await register(shopUrl);
      expect((await confirm(body, apiKey)).status).toBe(204);
      return body.secret;
    },
    send: (secret: string, event = 'order.written', payload: object[] = []) =>
      post(url, { data: { event, payload }, source: { eventId: randomUUID() } }, secret),
    change: async (change: object) =>
      expect((await cartwire.api('PATCH', `/v1/sources/${id}`, change)).status).toBe(200),
    tryApi: async () => expect((await cartwire.api('POST', `/v1/sources/${id}/test`)).body.ok).toBe(true),
  };
}

test.concurrent('the handshake issues the secret that counts from then on, and brings the API', async () => {
  const [shop, source] = await Promise.all([adminApi(), newSource()]);
  expect((await source.register(shop.url, { appSecret: 'a guess' })).status).toBe(401);
  const { body: answer } = await source.register(shop.url);
  expect(answer.proof).toBe(mac(APP_SECRET, `shop-1${shop.url}Cartwire`));
  expect((await source.confirm({ ...answer, secret: APP_SECRET }, 'first')).status).toBe(401);
  expect((await source.confirm(answer, 'first')).status).toBe(204);

  expect((await source.send(answer.secret)).status).toBe(200);
  expect((await source.send(APP_SECRET)).status).toBe(401);
  await source.tryApi();
  expect(shop.keysSeen()).toEqual(['first']);
});

test.concurrent('a second handshake needs the issued secret in both steps, and the same shop', async () => {
  const [shop, source] = await Promise.all([adminApi(), newSource()]);
  const issued = await source.installApp(shop.url, 'first');
  const refused = await source.register(shop.url);
  expect([refused.status, refused.text]).toEqual([401, expect.stringContaining("set the source's secret anew")]);
  expect((await source.register(shop.url, { issued, shopId: 'staging' })).status).toBe(401);
  expect((await source.register(`${shop.url}/staging`, { issued })).status).toBe(401);

  const { body: answer } = await source.register(shop.url, { issued });
  expect((await source.confirm(answer, 'second')).status).toBe(401);
  expect((await source.send(issued)).status).toBe(200);
  expect((await source.confirm(answer, 'second', issued)).status).toBe(204);
  expect((await source.send(answer.secret)).status).toBe(200);
  expect((await source.send(issued)).status).toBe(401);
});

test.concurrent.each([
  ['a new secret', [{ secret: APP_SECRET }]],
  ['a new secret without credentials', [{ secret: APP_SECRET, credentials: null }]],
  ['a new secret, then no credentials', [{ secret: APP_SECRET }, { credentials: null }]],
])("after %s, the next shop's credentials never reach the old address", async (_, changes) => {
  const [old, next, source] = await Promise.all([adminApi(), adminApi(), newSource()]);
  await source.installApp(old.url, 'first');
  for (const change of changes) await source.change(change);
  await source.installApp(next.url, 'second');
  await source.tryApi();
  expect([old.keysSeen(), next.keysSeen()]).toEqual([[], ['second']]);
});

test.concurrent('an address that was given for the handshake is kept', async () => {
  const [internal, outer] = await Promise.all([adminApi(), adminApi()]);
  const source = await newSource({ api_url: internal.url });
  await source.installApp(outer.url, 'first');
  await source.tryApi();
  await source.change({ secret: APP_SECRET, api_url: internal.url, credentials: null });
  await source.installApp(outer.url, 'second');
  await source.tryApi();
  expect([internal.keysSeen(), outer.keysSeen()]).toEqual([['first', 'second'], []]);
});

test.concurrent(
  'connecting for a reinstall succeeds, though the shop refuses the credentials of the old app',
  async () => {
    const [shop, source] = await Promise.all([adminApi(), newSource({ ingest_url: cartwire.ingestUrl })]);
    const connect = async () => (await cartwire.api('POST', `/v1/sources/${source.id}/connect`, {})).body;
    const refused = { ok: false, error: expect.stringContaining('403') };
    await source.installApp(shop.url, 'first');
    shop.revoke('first');
    expect(await connect()).toMatchObject(refused);

    await source.change({ secret: APP_SECRET });
    await source.change({ name: 'Renamed meanwhile' });
    await source.change({ credentials: { type: 'client_credentials', client_id: '***', client_secret: '***' } });
    const zip = join(scratch.path, 'app.zip');
    expect(await cartwire.cli(['sources', 'connect', source.id, '--kit', zip])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('bin/console app:install'),
    });
    expect(existsSync(zip)).toBe(true);
    // Until the app is installed, the source is still shown as broken.
    expect(await connect()).toMatchObject({ ok: true, error: null, health: { status: 'broken' } });

    await source.installApp(shop.url, 'second');
    await source.tryApi();
    shop.revoke('second');
    expect(await connect()).toMatchObject(refused);

    // No handshake is due for credentials that the user gives.
    await source.change({ secret: APP_SECRET });
    shop.revoke('own');
    await source.change({ credentials: { type: 'client_credentials', client_id: 'own', client_secret: 'key' } });
    expect(await connect()).toMatchObject(refused);
  },
);

test.concurrent('before 6.5.7, the draft of an old order is neither a new order nor its deletion', async () => {
  const order = { id: 'kept', amountTotal: 12, createdAt: '2023-02-01T09:00:00.000+00:00' };
  const [shop, source] = await Promise.all([adminApi([order]), newSource()]);
  const issued = await source.installApp(shop.url, 'first');
  const write = (verb: string, operation: string, primaryKey: string) =>
    source.send(issued, `order.${verb}`, [{ entity: 'order', operation, primaryKey }]);
  const told = () =>
    receiver.requests.map(({ body }) => JSON.parse(body.toString())).map(({ type, data }) => [type, data.object.id]);

  await write('written', 'insert', 'kept');
  await write('deleted', 'delete', 'kept');
  await write('deleted', 'delete', 'gone');
  await eventually(() => expect(told()).toHaveLength(2), { timeoutMs: 40_000 });
  expect(told().sort()).toEqual([
    ['order.deleted', 'gone'],
    ['order.updated', 'kept'],
  ]);
});
