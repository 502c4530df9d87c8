import { closeReceivers, subscribe } from '../flows/subscribe.js';
import { eventually, install } from '../rig/index.js';
import { clientOf, idsOf } from './client.js';
import { COMMITTED, everyRoute } from './every-route.js';

let cw, root;
beforeAll(async () => {
  cw = await install({ env: { CARTWIRE_KAFKA_PARTITIONS: '1', CARTWIRE_TRUSTED_PROXIES: 'private' } });
  await cw.serve();
  root = clientOf(cw);
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const statusOf = async (...call) => (await cw.api(...call)).status;

test('docs/openapi.json is what the API serves; `npm run docs:openapi` writes it anew', async () => {
  expect((await cw.api('GET', '/openapi.json', undefined, null)).body).toEqual(COMMITTED);
});

describe('every route, with every role and a foreign store', () => everyRoute(() => cw));

async function signIn(token) {
  const { headers } = await cw.api('POST', '/v1/session', undefined, token);
  expect(headers['set-cookie']).toMatch(/HttpOnly.*SameSite=Strict/);
  expect(headers['set-cookie']).not.toContain(token);
  return { cookie: headers['set-cookie'].split(';')[0] };
}

test('the sign-in cookie reads, changes only with the CSRF header, and ends on sign-out', async () => {
  const cookie = await signIn(cw.token);
  const guarded = { ...cookie, 'x-cartwire-csrf': '1' };
  expect(await statusOf('GET', '/v1/stores', undefined, null, cookie)).toBe(200);
  expect(await statusOf('POST', '/v1/stores', { id: 'by-cookie' }, null, cookie)).toBe(403);
  expect(await statusOf('POST', '/v1/stores', { id: 'by-cookie' }, null, guarded)).toBe(201);
  expect(await statusOf('DELETE', '/v1/session', undefined, null, guarded)).toBe(204);
  expect(await statusOf('GET', '/v1/stores', undefined, null, cookie)).toBe(401);
});

test('a key is stored as a hash, and revoking it ends its sign-ins and portal links', async () => {
  const key = await root.post('/v1/keys', { role: 'operator' });
  const cookie = await signIn(key.token);
  const link = await clientOf(cw, key.token).post('/v1/stores/default/portal-links');
  expect(JSON.stringify(await cw.sql('SELECT * FROM api_keys, sessions'))).not.toMatch(
    new RegExp(`${key.token}|${link.token}`),
  );
  const statuses = () =>
    Promise.all([
      statusOf('GET', '/v1/stores', undefined, key.token),
      statusOf('GET', '/v1/stores', undefined, link.token),
      statusOf('GET', '/v1/stores', undefined, null, cookie),
    ]);
  expect(await statuses()).toEqual([200, 200, 200]);
  await root.remove(`/v1/keys/${key.id}`);
  expect(await statuses()).toEqual([401, 401, 401]);
});

test('a portal link expires, and signing in with it does not stretch it', async () => {
  const link = await root.post('/v1/stores/default/portal-links', { expires_in_seconds: 600 });
  const session = await clientOf(cw, link.token).post('/v1/session');
  expect(session).toMatchObject({ role: 'portal', store_ids: ['default'], expires_at: link.expires_at });
  await cw.sql(`UPDATE sessions SET expires_at = now() - interval '1 s' WHERE portal_store_id = 'default'`);
  expect(await statusOf('GET', '/v1/endpoints', undefined, link.token)).toBe(401);
});

test('a key that expires makes no key or portal link that outlasts it', async () => {
  const inHours = (hours: number) => new Date(Date.now() + hours * 3600_000).toISOString();
  const { token, expires_at } = await root.post('/v1/keys', { role: 'admin', expires_at: inHours(20) });
  // The key's end counts, and not that of a sign-in with it, which comes after 12 hours.
  const cookie = { ...(await signIn(token)), 'x-cartwire-csrf': '1' };
  for (const post of [
    (path: string, body: object) => cw.api('POST', path, body, token),
    (path: string, body: object) => cw.api('POST', path, body, null, cookie),
  ]) {
    const statuses = [];
    for (const end of [undefined, null, inHours(21), expires_at])
      statuses.push((await post('/v1/keys', { role: 'admin', expires_at: end })).status);
    expect(statuses).toEqual([422, 422, 422, 201]);
    const link = await post('/v1/stores/default/portal-links', { expires_in_seconds: 86_400 });
    expect(link.body.expires_at).toBe(expires_at);
  }
});

test('a key shows when it was last used, and ends at expires_at with its sign-ins', async () => {
  const expires_at = new Date(Date.now() + 3600_000).toISOString();
  const made = () => root.post('/v1/keys', { role: 'admin', expires_at });
  const [reader, publisher] = [await made(), await made()];
  expect(reader).toMatchObject({ expires_at, last_used_at: null });
  const cookie = await signIn(reader.token);
  expect((await cw.api('GET', '/v1/session', undefined, null, cookie)).body.expires_at).toBe(expires_at);
  const statuses = async () => [
    await statusOf('GET', '/v1/stores', undefined, reader.token),
    await statusOf('GET', '/v1/stores', undefined, null, cookie),
    (await cw.publish({ type: 'no.such', data: {} }, { token: publisher.token })).status,
  ];
  expect(await statuses()).toEqual([200, 200, 202]);
  for (const { id } of [reader, publisher])
    await eventually(async () => expect((await root.get(`/v1/keys/${id}`)).last_used_at).toMatch(/^\d{4}-/));
  await cw.sql(`UPDATE api_keys SET expires_at = now() - interval '1 s' WHERE expires_at IS NOT NULL`);
  await eventually(async () => expect(await statuses()).toEqual([401, 401, 401]));
  expect(await statusOf('POST', '/v1/keys', { role: 'viewer', expires_at: '2020-01-01' })).toBe(422);
});

test.each([
  ['the API', 200, (token, headers) => cw.api('GET', '/v1/stores', undefined, token, headers)],
  ['ingest', 202, (token, headers) => cw.publish({ type: 'no.such', data: {} }, { token, headers })],
])(
  'behind a proxy, %s limits guessing by the address of the guesser, and locks out no valid key',
  async (_, ok, call) => {
    const key = await root.as({ role: 'admin' });
    expect((await call(cw.token, { 'x-forwarded-for': '203.0.113.8' })).status).toBe(ok);
    // Only the last address is the proxy's word. The guesser wrote the first.
    const from = (token) => call(token, { 'x-forwarded-for': '203.0.113.8, 203.0.113.9' });
    const statuses = [];
    for (let n = 0; n < 21; n++) statuses.push((await from(`guess-${n}`)).status);
    expect(statuses).toEqual([...Array(20).fill(401), 429]);
    expect(await from(cw.token)).toMatchObject({ status: 429, headers: { 'retry-after': '60' } });
    expect((await from(key.token)).status).toBe(ok);
    expect((await call(cw.token)).status).toBe(ok);
  },
);

test('a limited key cannot make anything wider than itself', async () => {
  await root.post('/v1/stores', { id: 'narrow' });
  const admin = await root.as({ role: 'admin', store_ids: ['narrow'] });
  expect(await admin.post('/v1/keys', { role: 'admin', store_ids: null })).toMatchObject({ store_ids: ['narrow'] });
  const { id } = await admin.post('/v1/endpoints', { url: 'http://127.0.0.1:9/', event_types: ['no.such'] });
  expect(await admin.patch(`/v1/endpoints/${id}`, { store_ids: null })).toMatchObject({ store_ids: ['narrow'] });
  expect(await statusOf('PATCH', `/v1/endpoints/${id}`, { partner_id: 'our-partner' }, admin.token)).toBe(403);
  expect(await statusOf('PATCH', '/v1/stores/narrow', { account_id: 'our-account' }, admin.token)).toBe(403);
  expect(await statusOf('POST', '/v1/stores', { id: 'wider' }, admin.token)).toBe(403);
});

test("a partner's key and endpoint cover later accounts, and its own store has no account", async () => {
  const partner = await root.as({ role: 'admin', partner_id: 'agency' });
  const erp = await subscribe(cw, undefined, { partner_id: 'agency' });
  await partner.post('/v1/stores', { id: 'bakery-de', account_id: 'bakery' });
  await partner.post('/v1/stores', { id: 'agency-shop' });
  for (const store_id of ['default', 'bakery-de', 'agency-shop'])
    await root.logged({ type: erp.type, store_id, data: {} });
  await erp.logged({ delivered: 2 });
  expect(idsOf((await partner.get('/v1/accounts')).data)).toEqual(['bakery']);
  expect((await partner.get('/v1/events')).data.map(({ account_id }) => account_id)).toEqual(['bakery', undefined]);
  expect((await partner.get('/v1/deliveries')).data.map(({ account_id }) => account_id)).toEqual([null, 'bakery']);
  expect((await root.get('/v1/events?account_id=bakery')).data).toMatchObject([{ store_id: 'bakery-de' }]);
});

test("a store's key sees what became of its event at a wider endpoint, but not that endpoint's address or answers", async () => {
  const erp = await subscribe(cw, (_, response) => void response.end('news of other stores'));
  const { id } = await erp.settled(await erp.publish(), 'delivered');
  const operator = await root.as({ role: 'operator', store_ids: ['default'] });
  expect(await operator.get(`/v1/deliveries/${id}`)).toMatchObject({
    status: 'delivered',
    endpoint_url: null,
    attempts: [{ status_code: 200, url: null, response: null }],
  });
  expect(await statusOf('POST', `/v1/deliveries/${id}/replay`, undefined, operator.token)).toBe(403);
});

test('a viewer sees no personal data, not even where a receiver echoes it', async () => {
  const erp = await subscribe(cw, (_, response) => void response.end('Unknown buyer Lovelace <ada@example.com>'), {
    withheld_fields: ['data.object.id'],
  });
  const eventId = await erp.publish({
    data: {
      object: { id: '1001', total: '49.90', customer: { id: '7', last_name: 'Lovelace', email: 'ada@example.com' } },
    },
  });
  const { id } = await erp.settled(eventId, 'delivered');
  const viewer = await root.as({ role: 'viewer' });
  for (const path of [`/v1/events/${eventId}`, `/v1/events?type=${erp.type}`, `/v1/deliveries/${id}`]) {
    expect(JSON.stringify(await root.get(path))).toContain('Lovelace');
    expect(JSON.stringify(await viewer.get(path))).not.toMatch(/Lovelace|ada@/);
  }
  expect((await viewer.get(`/v1/events/${eventId}`)).data.object).toMatchObject({
    total: '49.90',
    customer: { id: '7' },
  });
});

test("an endpoint's key reads only that endpoint's events, without its withheld fields", async () => {
  const shipping = await subscribe(cw, undefined, { withheld_fields: ['data.margin'] });
  const receiver = await root.as({ role: 'viewer', endpoint_id: shipping.id });
  const other = await root.logged({ type: 'order.other', data: {} });
  const own = await root.logged({ type: shipping.type, data: { email: 'ada@example.com', margin: 3 } });
  const { data } = await receiver.get('/v1/events');
  expect(data.map(({ id, data }) => [id, data])).toEqual([[own, { email: 'ada@example.com' }]]);
  expect(await statusOf('GET', `/v1/events/${other}`, undefined, receiver.token)).toBe(404);
  await root.remove(`/v1/endpoints/${shipping.id}`);
  expect(await statusOf('GET', '/v1/events', undefined, receiver.token)).toBe(401);
});

test('a change is recorded with who made it, and without its secrets', async () => {
  const key = await root.post('/v1/keys', { role: 'operator', name: 'Grace' });
  const grace = clientOf(cw, key.token);
  const { id } = await grace.post('/v1/endpoints', { url: 'http://127.0.0.1:9/', event_types: ['no.such'] });
  await grace.patch(`/v1/endpoints/${id}`, { status: 'paused', secret: 'hush', url: 'http://127.0.0.1:9/hush' });
  const fields = { status: 'paused', secret: '[hidden]', url: '[hidden]' };
  expect((await root.get(`/v1/changes?target_id=${id}`)).data).toMatchObject([
    { key_id: key.id, actor: 'Grace', action: 'endpoints.update', fields },
    { key_id: key.id, action: 'endpoints.create' },
  ]);
});

test('a change whose entry cannot be written is not made', async () => {
  const unrecorded = await root.as({ role: 'admin', name: 'Unrecorded' });
  const { id } = await root.post('/v1/endpoints', { url: 'http://127.0.0.1:9/', event_types: ['no.such'] });
  await cw.sql(`ALTER TABLE changes ADD CONSTRAINT unwritable CHECK (actor <> 'Unrecorded')`);
  const state = () => Promise.all([`/v1/endpoints/${id}`, '/v1/stores', '/v1/installation', '/v1/jobs'].map(root.get));
  const before = await state();
  for (const [method, path, body] of [
    ['PATCH', `/v1/endpoints/${id}`, { status: 'paused' }],
    ['POST', '/v1/stores', { id: 'unrecorded' }],
    ['PATCH', '/v1/installation', { paused: true }],
    ['POST', '/v1/erasures', { email: 'nobody@example.com' }],
  ])
    expect([path, (await cw.api(method, path, body, unrecorded.token)).status]).toEqual([path, 500]);
  expect(await state()).toEqual(before);
});
