import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringifyJson } from '#client';
import { ConfigurationFile } from '../../apps/cli/src/configuration/configuration-file.js';
import { clientOf } from '../api/client.js';
import { stage } from '../flows/stage.js';
import { install, scratchDir } from '../rig/index.js';
import { collisionTests } from './collisions.js';
import { requestTests } from './requests.js';
import { boxOf, ENV, EXAMPLE, FILE, HERE, storedIn, TEMPLATE, writesIn } from './set-up.js';

let cw, empty, root;
const scratch = scratchDir();

beforeAll(async () => {
  [cw, empty] = await Promise.all([1, 2].map(() => install({ env: { CARTWIRE_KAFKA_PARTITIONS: '1' } })));
  await Promise.all([cw, empty].map((each) => each.serve(['api'])));
  root = clientOf(cw);
});
afterAll(async () => {
  await Promise.all([cw.stop(), empty.stop()]);
  scratch.remove();
});

async function apply(text: string | Buffer, args: string[] = [], env = {}, to = cw) {
  const cwd = mkdtempSync(join(scratch.path, 'apply-'));
  writeFileSync(join(cwd, 'cartwire.yaml'), text);
  const result = await to.cli(['apply', 'cartwire.yaml', ...args], { cwd, env: { ...ENV, ...env } });
  expect(result.stdout + result.stderr).not.toContain('MARK');
  return result;
}
const post = (configuration: object, more = {}) =>
  cw.api('POST', '/v1/configuration/apply', { configuration, ...more });
const told = ({ changes }) => changes.map(({ action, name }) => `${action} ${name}`);

// One file's life. These steps count all that the installation holds, so each waits for the one before it.
const previewed = stage(async () => {
  const before = await writesIn(cw);
  const { stdout, stderr } = await apply(FILE, ['--dry-run']);
  expect(stderr).toBe('');
  expect(stdout).toContain('+ endpoint chat\n    url: "${CHAT_URL}"\n');
  expect(stdout).toContain('    auth.password: "***"\n');
  expect(stdout).toMatch(/Dry run: 8 to create, 0 to change, 0 to delete, 0 unchanged.\n$/);
  expect(await writesIn(cw)).toEqual(before);
});
test('a dry run shows what a file would make, and makes nothing', previewed);

const applied = stage(async () => {
  await previewed();
  expect(await apply(`\ufeff${FILE.replaceAll('\n', '\r\n')}`)).toMatchObject({ code: 0, stderr: '' });
  expect(await storedIn(cw)).toMatchObject({
    woo: { stores: '1', secret: ENV.WOO_SECRET, credentials: { consumer_secret: ENV.WOO_KEY_SECRET } },
    erp: { auth: { password: ENV.ERP_PASSWORD }, timeout_ms: 2500, headers: { 'X-Version': '1.10' }, stores: ['1'] },
    chat: { url: ENV.CHAT_URL, status: 'paused', method: 'PUT', template: { body: TEMPLATE } },
  });
  const { text } = await cw.api('GET', '/v1/event-types/gift.sent/versions/1');
  expect(text).toContain(`{"maximum":18446744073709551615}}},"example":${EXAMPLE}`);
  const changes = await root.get('/v1/changes');
  expect(changes.data.map(({ action }) => action)).toContain('sources.create');
  expect(JSON.stringify(changes)).not.toContain('MARK');
});
test('a file with a BOM and CRLF is applied, with its Liquid, its literal ${ and its exact numbers', applied);

const appliedAgain = stage(async () => {
  await applied();
  const before = await writesIn(cw);
  expect((await apply(Buffer.from(`\ufeff${FILE}`, 'utf16le'))).stdout).toBe('No changes: 8 entries as in the file.\n');
  expect(await writesIn(cw)).toEqual(before);
});
test('applying it again writes nothing, also from UTF-16', appliedAgain);

const changed = stage(async () => {
  await appliedAgain();
  await root.post('/v1/endpoints/erp/rotate-secret', { secret: `${ENV.ERP_SECRET}-old` });
  await root.post('/v1/endpoints/erp/rotate-secret', { secret: ENV.ERP_SECRET });
  await root.patch('/v1/endpoints/erp', { status: 'paused' });
  const before = await storedIn(cw);
  const edited = FILE.replace('    batch: { max_events: 5 }\n', '').replace('Order {{', 'Gift {{');
  const { stdout } = await apply(edited, [], { WOO_SECRET: 'MARK-new' });
  expect(stdout.replace(/ \((ep|src)_\w+\)/g, '').split('\n')).toEqual([
    '~ source woo',
    '    secret: "***" -> "${WOO_SECRET}"',
    '~ endpoint chat',
    '    template.body:',
    '      - Order {{ data.id }}',
    '      + Gift {{ data.id }}',
    '~ endpoint erp',
    expect.stringMatching(/^ {4}batch: \{"max.*\} -> null$/),
    '0 created, 3 changed, 0 deleted, 5 unchanged.',
    '',
  ]);
  const after = await storedIn(cw);
  expect(after.woo).toEqual({ ...before.woo, secret: 'MARK-new' });
  expect(after.erp).toEqual({ ...before.erp, batch: null });
});
test('a changed secret is noticed, a dropped field is reset, and nothing else is touched', changed);

const copied = stage(async () => {
  await changed();
  await root.patch('/v1/sources/woo', { secret: 'MARK-new' });
  const auth = { type: 'oauth2', token_url: `${HERE}/token?t=MARK`, client_id: 'MARK-id', client_secret: 'MARK-oauth' };
  const old = await root.post('/v1/endpoints', { url: HERE, event_types: ['gift.*'], description: '*** ${A}', auth });
  await root.post('/v1/event-types', {
    type: 'gift.sent',
    schema: {},
    example: {},
    downgrade: [{ op: 'set', path: 'data.sum', expression: '1' }],
  });
  await root.post('/v1/endpoints/erp/rotate-secret', { secret: ENV.ERP_SECRET, overlap_seconds: 0 });

  const [{ stdout: exported, stderr }, masked] = await Promise.all([
    cw.cli(['export']),
    cw.cli(['export', '--masked']),
  ]);
  expect(stderr).toBe('');
  expect(exported).not.toMatch(/MARK|whsec_/);
  expect(exported).toContain('      id: 820982911946154508\n      total: 19.90\n');
  const OLD = `ENDPOINT_${old.id.toUpperCase()}`;
  const env = {
    SOURCE_WOO_SECRET: 'MARK-new',
    SOURCE_WOO_CREDENTIALS_CONSUMER_KEY: ENV.WOO_KEY,
    SOURCE_WOO_CREDENTIALS_CONSUMER_SECRET: ENV.WOO_KEY_SECRET,
    ENDPOINT_CHAT_URL: ENV.CHAT_URL,
    ENDPOINT_CHAT_SECRET: ENV.ERP_SECRET,
    ENDPOINT_ERP_URL_KEY: ENV.ERP_KEY,
    ENDPOINT_ERP_SECRET: ENV.ERP_SECRET,
    ENDPOINT_ERP_HEADERS_X_VERSION: '1.10',
    ENDPOINT_ERP_AUTH_USERNAME: 'erp',
    ENDPOINT_ERP_AUTH_PASSWORD: ENV.ERP_PASSWORD,
    [`${OLD}_SECRET`]: old.secret,
    [`${OLD}_AUTH_TOKEN_URL_T`]: 'MARK',
    [`${OLD}_AUTH_CLIENT_ID`]: auth.client_id,
    [`${OLD}_AUTH_CLIENT_SECRET`]: auth.client_secret,
  };
  const [here, there] = await Promise.all([cw, empty].map((to) => apply(exported, [], env, to)));
  expect(here.stdout).toMatch(/^No changes/);
  expect(there).toMatchObject({ code: 0, stderr: '' });
  expect((await empty.cli(['export'])).stdout).toBe(exported);
  // Endpoints do not get the version that came after them, which only a pin can say there.
  const stored = await storedIn(cw);
  for (const uid of [old.id, 'chat']) stored[uid].schema_versions = { 'gift.sent': 2 };
  expect(await storedIn(empty)).toEqual(stored);
  expect(await clientOf(empty).get(`/v1/endpoints/${old.id}`)).toMatchObject({ uid: old.id });

  const edited = await cw.cli(['apply', '-', '--json'], {
    input: masked.stdout.replace('method: PUT', 'method: POST'),
  });
  expect(JSON.parse(edited.stdout).changes).toMatchObject([{ name: 'chat', fields: [{ path: ['method'] }] }]);
  expect((await storedIn(cw)).chat).toEqual({ ...stored.chat, method: 'POST' });
});
test('an export holds no secret, and gives the same set-up in an empty installation', copied);

const pruned = stage(async () => {
  await copied();
  await post({ stores: [{ id: 'listed' }], sources: [{ uid: 'listed', platform: 'shopify', store_id: 'listed' }] });
  const file = 'sources: [{ uid: listed, platform: shopify, store_id: listed }]';
  expect((await apply(file)).stdout).toMatch(/^Not in the file, and kept without --delete: source woo.\nNo changes/);
  const before = Object.keys(await storedIn(cw));
  expect(told((await post({ sources: [] }, { delete: true, dry_run: true })).body)).toEqual([
    'delete woo',
    'delete listed',
  ]);
  expect(told(JSON.parse((await apply(file, ['--delete', '--json'])).stdout))).toEqual(['delete woo']);
  expect(Object.keys(await storedIn(cw)).sort()).toEqual(before.filter((uid) => uid !== 'woo').sort());
});
test('it deletes only when asked, and only from the lists that the file has', pruned);

describe('beside what the file has made', () => {
  beforeAll(pruned);

  test('a bad file is refused whole, with the line and the cause of each fault', async () => {
    const before = await writesIn(cw);
    const { code, stderr } = await apply(
      [
        'stores: [{ id: fine }]',
        'endpoints:',
        `  - { uid: a-fine-one, url: "${HERE}" }`,
        '  - uid: lost',
        `    url: ${HERE}`,
        '    store_ids: ["${WOO_SECRET}"]',
        '  - uid: broken',
        '    url: nonsense',
      ].join('\n'),
    );
    expect([code, ...stderr.split('\n')]).toEqual([
      1,
      'cartwire.yaml:6:5: endpoints[1].store_ids: names the store "${WOO_SECRET}", which does not exist',
      expect.stringMatching(/^cartwire.yaml:8:5: endpoints\[2\].url: must be an address/),
      'Nothing was changed.',
      '',
    ]);
    expect(await writesIn(cw)).toEqual(before);
  });

  test.each([
    ['endpoint: is not a known field', { endpoint: [] }],
    ['endpoints: must be a list', { endpoints: null }],
    ['endpoints[0].uid: is missing', { endpoints: [{ url: HERE }] }],
    ['endpoints[0].timeout: is not a known field', { endpoints: [{ uid: 'a', url: HERE, timeout: 1 }] }],
    ['endpoints[1].uid: "a" is also the name of endpoints[0]', { endpoints: Array(2).fill({ uid: 'a', url: HERE }) }],
    ['endpoints[0].secret: holds "***"', { endpoints: [{ uid: 'a', url: HERE, secret: '***' }] }],
    [
      'endpoints[0].headers.X-Version: must be given again',
      { endpoints: [{ uid: 'erp', url: 'http://127.0.0.1:10', headers: { 'X-Version': '***' } }] },
    ],
    ['sources[0].platform: cannot be changed', { sources: [{ uid: 'fixed', platform: 'shopify' }] }],
    ['types[0].schema: cannot be changed', { types: [{ type: 'gift.sent', schema: {} }] }],
    ['types[0].type: "order.placed" is built in', { types: [{ type: 'order.placed', schema: {} }] }],
    ['types: "gift.sent@2" cannot be deleted. Version 2 of gift.sent is in use', { types: [] }],
  ])('nothing is saved beside the fault %s', async (detail, configuration) => {
    await post({
      sources: [{ uid: 'fixed', platform: 'woocommerce' }],
      endpoints: [{ uid: 'pinned', url: HERE, schema_versions: { 'gift.sent': 2 } }],
    });
    const before = await writesIn(cw);
    const reply = await post({ stores: [{ id: 'fine' }], ...configuration }, { delete: true });
    expect(reply.body).toMatchObject({ status: 422, detail: expect.stringContaining(detail) });
    expect(await writesIn(cw)).toEqual(before);
  });

  test('applies at the same moment make each thing once', async () => {
    const configuration = {
      stores: [{ id: 'twin' }],
      sources: [{ uid: 'twin', platform: 'shopify', store_id: 'twin' }],
      endpoints: [{ uid: 'twin', url: HERE, store_ids: ['twin'] }],
    };
    const replies = await Promise.all(Array.from({ length: 12 }, () => post(configuration)));
    expect(replies.flatMap(({ body }) => told(body))).toEqual(Array(3).fill('create twin'));
    expect((await root.get('/v1/endpoints?search=twin')).data).toHaveLength(1);
  });

  test("what Shopware's handshake has stored outlives an apply, and stays out of an export", async () => {
    const source = { uid: 'ware', platform: 'shopware', secret: 'MARK-app' };
    const [{ id }] = (await post({ sources: [source] })).body.changes;
    const registration = { shop_id: 'one', shop_url: HERE, secret: 'MARK-issued' };
    const credentials = { type: 'client_credentials', client_id: 'MARK-id', client_secret: 'MARK-key' };
    await cw.sql('UPDATE sources SET secrets = $2, options = options || $3 WHERE id = $1', [
      id,
      boxOf(cw).seal({ secret: source.secret, registration, credentials }),
      { api_url: HERE },
    ]);
    const renamed = await post({ sources: [{ ...source, name: 'Shop' }] });
    expect(renamed.body.changes).toMatchObject([{ fields: [{ path: ['name'] }] }]);
    expect((await storedIn(cw)).ware).toMatchObject({ registration, credentials, api_url: HERE });
    expect((await root.get('/v1/configuration')).configuration.sources).toContainEqual({
      ...source,
      name: 'Shop',
      secret: '***',
    });
  });

  test("the manual's file can be applied", async () => {
    const [, file] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/configuration.md', 'utf8'));
    const local = file.replace('https://erp.example.com', HERE);
    const { configuration } = new ConfigurationFile('manual', local, { ...ENV, ERP_TOKEN: 'token' });
    await root.post('/v1/configuration/apply', stringifyJson({ configuration, dry_run: true }));
  });

  test('the credentials of queues and SFTP are applied once, and masked in the difference and the export', async () => {
    const endpoints = [
      { uid: 'to-amqp', url: 'amqp://MARK-user:MARK@127.0.0.1:9/shop?queue=orders' },
      {
        uid: 'to-kafka',
        url: 'kafka://127.0.0.1:9/orders',
        auth: { type: 'basic', username: 'erp', password: 'MARK' },
      },
      { uid: 'to-sftp', url: `sftp://erp:MARK@127.0.0.1:9/in?host_key=SHA256:${'A'.repeat(43)}` },
      {
        uid: 'to-sqs',
        url: 'sqs://127.0.0.1:9/1/orders?region=eu-central-1',
        auth: { type: 'aws', access_key_id: 'MARK-id', secret_access_key: 'MARK-key' },
      },
    ];
    const made = await post({ endpoints });
    expect(made.body).toMatchObject({ changes: Array(4).fill({ action: 'create' }) });
    expect((await post({ endpoints })).body.changes).toEqual([]);
    const exported = await cw.api('GET', '/v1/configuration');
    expect(made.text + exported.text).not.toContain('MARK');
    expect(exported.text).toContain('"amqp://127.0.0.1:9/shop?queue=orders"');
    expect((await post({ endpoints: exported.body.configuration.endpoints })).body.changes).toEqual([]);
  });

  test("a short secret in any URL's path stays out of a difference, an export and a viewer's replies", async () => {
    const url = `${HERE}/catch/MARK`;
    const auth = { type: 'oauth2', token_url: url, client_id: 'id', client_secret: 'secret' };
    const made = await post({
      sources: [{ uid: 'loader', platform: 'magento', load_url: `${url}/{id}` }],
      endpoints: [{ uid: 'zap', url, auth }],
    });
    const { configuration } = await root.get('/v1/configuration');
    const viewer = await root.as({ role: 'viewer' });
    const seen = [await viewer.get('/v1/endpoints/zap'), await viewer.get('/v1/sources/loader')];
    expect(made.text + JSON.stringify([configuration, seen])).not.toContain('MARK');
    expect(seen).toMatchObject([{ url: `${HERE}/catch/***` }, { url: expect.stringContaining(seen[1].id) }]);
    const found = async (client, text: string) => (await client.get(`/v1/endpoints?search=${text}`)).data.length;
    expect([
      await found(root, 'catch/mark'),
      await found(viewer, 'catch/mark'),
      await found(viewer, '/CATCH/'),
    ]).toEqual([1, 0, 1]);

    const before = (await storedIn(cw)).zap;
    const patch = async (path: string, body: object) => (await cw.api('PATCH', `/v1/${path}`, body)).body;
    expect(await patch('endpoints/zap', { url: seen[0].url })).toMatchObject({ url });
    expect(await patch('sources/loader', { load_url: seen[1].load_url })).toMatchObject({ load_url: `${url}/{id}` });
    expect(await patch('endpoints/zap', { url: `${HERE}/v2/catch/***` })).toMatchObject({ field: 'url' });

    const { sources, endpoints } = configuration;
    endpoints.find(({ uid }) => uid === 'zap').auth.scope = 'orders';
    sources.find(({ uid }) => uid === 'loader').name = 'Loader';
    expect(told((await post({ sources, endpoints })).body)).toEqual(['update loader', 'update zap']);
    expect((await storedIn(cw)).zap).toEqual({ ...before, auth: { ...before.auth, scope: 'orders' } });
  });

  test('a type that replaces a built-in one can be edited, exported and made elsewhere', async () => {
    const type = { type: 'listing.status_changed', replace_built_in: true, schema: { type: 'object' } };
    expect(told((await post({ types: [type] })).body)).toEqual(['create listing.status_changed@1']);
    await post({ types: [{ ...type, description: 'Ours' }] });
    const exported = async (from) =>
      (await clientOf(from).get('/v1/configuration')).configuration.types.filter((each) => each.type === type.type);
    await clientOf(empty).post('/v1/configuration/apply', { configuration: { types: await exported(cw) } });
    expect(await exported(empty)).toEqual([{ ...type, schema_version: 1, description: 'Ours' }]);
  });

  test("where one endpoint's uid is another's id, a path means the id and a file the uid", async () => {
    const { id } = await root.post('/v1/endpoints', { url: HERE, uid: 'first' });
    const second = await root.post('/v1/endpoints', { url: HERE, uid: id });
    await root.patch('/v1/endpoints/first', { description: 'Changed last' });
    expect((await root.get(`/v1/endpoints/${id}`)).uid).toBe('first');
    const { body } = await post({ endpoints: [{ uid: id, url: HERE, description: 'Second' }] });
    expect(body.changes).toMatchObject([{ id: second.id }]);
    expect(body.unlisted).toContainEqual({ kind: 'endpoints', name: 'first', id });
  });

  test('the address with which a shop was connected stays until a file names another, or null', async () => {
    const ingest_url = 'https://hooks.example.com';
    const entry = { uid: 'connected', platform: 'magento' };
    await post({ sources: [entry] });
    await root.patch('/v1/sources/connected', { ingest_url });
    expect((await post({ sources: [entry] })).body.changes).toEqual([]);
    await post({ sources: [{ ...entry, name: 'Renamed' }] });
    expect(await root.get('/v1/sources/connected')).toMatchObject({ name: 'Renamed', ingest_url });
    await post({ sources: [{ ...entry, ingest_url: null }] });
    expect((await root.get('/v1/sources/connected')).ingest_url).toBeNull();
  });

  test('a configuration may be larger than other bodies', async () => {
    const padding = ' '.repeat(2 << 20);
    expect((await cw.api('POST', '/v1/configuration/apply', `{"configuration":{}${padding}}`)).status).toBe(200);
  });

  describe('an apply among other changes', () => collisionTests(() => cw));
  describe('requests', () => requestTests(() => cw));
});
