import { Webhook } from 'standardwebhooks';
import { cuttableLink } from '../flows/link.js';
import { closeReceivers, subscribe } from '../flows/subscribe.js';
import { call, eventually, freePort, install, kcat, receive } from '../rig/index.js';
import { clientOf, idsOf } from './client.js';
import { editingTests } from './editing.js';
import { movingInTests } from './moving-in.js';

let cw, root, served, link;
beforeAll(async () => {
  cw = await install({ env: { CARTWIRE_KAFKA_PARTITIONS: '1' } });
  served = await cw.serve();
  root = clientOf(cw);
});
afterAll(() => Promise.all([cw.stop(), closeReceivers(), link?.close()]));

const url = 'http://127.0.0.1:9/';
const idle = { url, event_types: ['no.such'] };

const verifies = (secret, { body, headers }) => {
  try {
    return Boolean(new Webhook(secret).verify(body, headers));
  } catch {
    return false;
  }
};

test.each([
  ['url', {}],
  ['url', { url: 'ftp://example.com' }],
  ['url', { url: 'https://10.0.0.1/' }],
  ['headers', { url, headers: { 'Webhook-ID': 'fixed' } }],
  ['headers', { url, headers: { 'X-A': 'one\r\nX-B: two' } }],
  ['headers', { url, headers: { 'X-Shop': '店' } }],
  ['event_types[1]', { url, event_types: ['order.*', 'or der'] }],
  ['event_type', { url, event_type: 'order.*' }],
  ['store_ids', { url, store_ids: ['mistyped'] }],
  ['store_ids', { url, store_ids: [] }],
  ['filter', { url, filter: 'data.(' }],
  ['description', { url, description: 'a\0b' }],
  ['description', { url, description: '\ud800' }],
  ['max_concurrency', { url, max_concurrency: 0 }],
])('saving an endpoint with a bad %s names that field: %j', async (field, body) => {
  const reply = await cw.api('POST', '/v1/endpoints', body);
  expect(reply).toMatchObject({
    status: 422,
    headers: { 'content-type': expect.stringContaining('application/problem+json') },
  });
  expect(reply.body.field).toContain(field);
});

test.each(
  [
    [400, 'POST', '/v1/stores', '{"id": marker'],
    [400, 'POST', '/v1/stores', Buffer.from([0x7b, 0xff, 0x7d])],
    [413, 'POST', '/v1/stores', `{"id":"${'a'.repeat(1 << 20)}"}`],
    [422, 'POST', '/v1/stores', `${'['.repeat(50_000)}${']'.repeat(50_000)}`],
    [422, 'POST', '/v1/stores', 'null'],
    [409, 'POST', '/v1/stores', { id: 'default' }],
    [400, 'GET', '/v1/events/%ff'],
    [422, 'GET', '/v1/events/%00'],
    [422, 'GET', '/v1/events?entity_id=%00'],
    [422, 'GET', '/v1/events?created_after=01/02/2027'],
    [422, 'GET', '/v1/events?limit=1001'],
    [422, 'GET', '/v1/events?stor_id=a'],
    [422, 'GET', '/v1/deliveries?cursor=nonsense'],
    [422, 'GET', `/v1/deliveries?cursor=${btoa('["2027-02-31T00:00:00Z","a","b"]')}`],
    [422, 'GET', '/v1/stats?since=1999-01-01&grain=hour'],
    [404, 'GET', "/v1/deliveries/'%20OR%201=1"],
    [404, 'GET', '/v1/nothing'],
  ].map(([status, method, path, body]) => ({ status, method, path, body })),
)('bad input gets $status: $method $path', async ({ status, method, path, body }) => {
  const reply = await cw.api(method, path, body);
  expect(reply.body).toMatchObject({ status, detail: expect.any(String) });
  expect(reply.text).not.toContain('marker');
});

test('a missing asset is not cached, since the next release may bring it', async () => {
  expect(await cw.api('GET', '/assets/missing.js')).toMatchObject({
    status: 404,
    headers: { 'cache-control': 'no-store' },
  });
});

test('a BOM, another letter case, stray spaces and a wrong content type work like clean input', async () => {
  const body = `\ufeff${JSON.stringify({ url: ' HTTP://127.0.0.1:9', event_types: [' No.* '], status: 'PAUSED', ordering: 'Entity' })}`;
  const reply = await cw.api('POST', '/v1/endpoints/', body, cw.token, {
    'content-type': 'application/x-www-form-urlencoded',
  });
  expect(reply.body).toMatchObject({ url, event_types: ['no.*'], status: 'paused', ordering: 'entity' });
});

test('changes at the same moment each keep what the others set', async () => {
  const { id } = await root.post('/v1/endpoints', { ...idle, retry_on: 'any' });
  const changes = [{ timeout_ms: 500 }, { description: 'ERP' }, { max_concurrency: 2 }, { batch: { max_events: 5 } }];
  await Promise.all(changes.map((change) => root.patch(`/v1/endpoints/${id}`, change)));
  expect(await root.get(`/v1/endpoints/${id}`)).toMatchObject(Object.assign({ ...idle, retry_on: 'any' }, ...changes));
});

test.concurrent('secrets are sent, survive being saved as masks, and show nowhere else', async () => {
  const receiver = await receive(() => 400);
  const made = await root.post('/v1/endpoints', {
    url: `http://shop:MARK%40pass@127.0.0.1:${receiver.port}/hook?token=MARKquery`,
    headers: { 'X-Api-Key': 'MARKheader' },
    secret: 'MARKsecret',
    event_types: ['secret.kept'],
  });
  const path = `/v1/endpoints/${made.id}`;
  const saved = await root.patch(path, { url: made.url, headers: made.headers });
  const eventId = await root.logged({ type: 'secret.kept', data: {} });
  const delivery = await eventually(
    async () => (await root.get(`/v1/deliveries?event_id=${eventId}&status=failed`)).data[0].id,
  );
  await receiver.close();
  expect(receiver.requests).toMatchObject([
    {
      url: '/hook?token=MARKquery',
      headers: { authorization: `Basic ${btoa('shop:MARK@pass')}`, 'x-api-key': 'MARKheader' },
    },
  ]);

  const paths = [
    path,
    '/v1/endpoints',
    `/v1/deliveries/${delivery}`,
    `/v1/events/${eventId}/matches`,
    '/v1/overview',
    '/v1/changes',
  ];
  const deadLetters = await eventually(async () => {
    const letters = await kcat.consume(cw.brokers, cw.topic('dlq'));
    expect(JSON.stringify(letters)).toContain(eventId);
    return letters;
  });
  const seen = [
    { ...made, secret: null },
    saved,
    await Promise.all(paths.map(root.get)),
    await cw.sql('SELECT * FROM endpoints'),
    deadLetters,
    served.logs,
  ];
  expect(JSON.stringify(seen)).not.toContain('MARK');

  expect(await root.patch(path, { url })).toMatchObject({ auth_type: null });
});

test.concurrent('a rotated secret signs beside the new one until the overlap is ended', async () => {
  const erp = await subscribe(cw);
  const rotate = (body) => root.post(`/v1/endpoints/${erp.id}/rotate-secret`, body);
  const signers = async (secrets) => {
    await erp.settled(await erp.publish(), 'delivered');
    return secrets.map((secret) => verifies(secret, erp.requests.at(-1)));
  };
  const second = await rotate({});
  expect(Date.parse(second.previous_secrets_expire_at)).toBeGreaterThan(Date.now() + 23 * 3600_000);
  expect(await signers([erp.secret, second.secret])).toEqual([true, true]);
  const third = await rotate({ overlap_seconds: 0 });
  expect(await signers([erp.secret, second.secret, third.secret])).toEqual([false, false, true]);
});

test.concurrent(
  'a test send passes a pause, keeps its bytes, is signed and logged, and stays out of the feed',
  async () => {
    const erp = await subscribe(cw, undefined, { status: 'paused' });
    const sent = await root.post(`/v1/endpoints/${erp.id}/test`, `{"type":"${erp.type}","data":{"total":19.90}}`);
    expect(await erp.settled(sent.event_id, 'delivered')).toMatchObject({
      id: sent.delivery_id,
      attempts: [{ number: 1 }],
    });
    expect(erp.requests[0].body.toString()).toContain('"data":{"total":19.90}');
    expect(verifies(erp.secret, erp.requests[0])).toBe(true);
    expect((await root.get(`/v1/events?type=${erp.type}`)).data).toEqual([]);
  },
);

describe('editing', () => editingTests(() => cw));
describe('moving in', () => movingInTests(() => cw));

test('rows of one instant are paged each once', async () => {
  await cw.sql(
    `INSERT INTO accounts (id, name, partner_id) SELECT 'same-' || n, 'Same', 'instant' FROM generate_series(1, 25) n`,
  );
  const ids = idsOf(await root.all('/v1/accounts?partner_id=instant&limit=10'));
  expect([ids.length, new Set(ids).size]).toEqual([25, 25]);
});

test('the API answers 503 while Postgres is away, and recovers by itself', async () => {
  link = await cuttableLink(cw.databaseUrl);
  const port = await freePort();
  const api = await cw.serve(['api'], { CARTWIRE_API_PORT: String(port), CARTWIRE_DATABASE_URL: link.url });
  const statusOf = async (path) => (await call('GET', `http://127.0.0.1:${port}${path}`, undefined, cw.token)).status;
  const statuses = () => Promise.all(['/v1/endpoints', '/v1/events', '/healthz'].map(statusOf));
  link.cut();
  expect(await statuses()).toEqual([503, 503, 200]);
  link.mend();
  await eventually(async () => expect(await statuses()).toEqual([200, 200, 200]));
  await api.stop();
});

test('after a reseal, the old encryption key is no longer needed', async () => {
  const erp = await subscribe(cw);
  await root.post('/v1/sources', { platform: 'shopify', secret: 'shop secret' });
  await root.remove(`/v1/endpoints/${(await root.post('/v1/endpoints', idle)).id}`);
  await root.finished(await root.post('/v1/erasures', { store_id: 'default', order_ids: ['resealed'] }));
  await served.stop();
  const CARTWIRE_ENCRYPTION_KEY = 'a new key of sufficient length';
  const rotating = await cw.serve(['api'], {
    CARTWIRE_ENCRYPTION_KEY,
    CARTWIRE_OLD_ENCRYPTION_KEYS: cw.env.CARTWIRE_ENCRYPTION_KEY,
  });
  const [{ sealed }] = await cw.sql(
    'SELECT (SELECT count(*) FROM endpoints) + (SELECT count(*) FROM sources) + 1 AS sealed',
  );
  expect(await root.post('/v1/installation/reseal')).toEqual({ resealed: sealed });
  expect(await root.post('/v1/installation/reseal')).toEqual({ resealed: 0 });
  await rotating.stop();

  Object.assign(cw.env, { CARTWIRE_ENCRYPTION_KEY });
  served = await cw.serve();
  await erp.publish({ data: { object: { id: 'resealed', name: 'Erased under the old key' } } });
  await erp.arrived(1);
  expect(JSON.parse(erp.requests[0].body).data).toEqual({ object: { id: 'resealed' }, erased: true });
  expect(verifies(erp.secret, erp.requests[0])).toBe(true);
});
