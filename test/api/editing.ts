import { createHmac } from 'node:crypto';
import { SecretBox } from '#runtime';
import { unlessChanged } from '../../apps/dashboard/src/parts/edits.js';
import { subscribe } from '../flows/subscribe.js';
import { eventually, receive, type Installation } from '../rig/index.js';
import { selfSigned } from '../sending/fixtures.js';
import { clientOf } from './client.js';

const [HERE, THERE] = ['http://127.0.0.1:9', 'http://127.0.0.1:10'];
const idle = { url: `${HERE}/`, event_types: ['no.such'] };

export function editingTests(installed: () => Installation) {
  const root = () => clientOf(installed());
  const made = async (kind: string, fields: object) => `/v1/${kind}/${(await root().post(`/v1/${kind}`, fields)).id}`;
  const patch = async (path: string, body: object) => (await installed().api('PATCH', path, body)).body;
  const refusal = (field: string, words = 'given again') => ({
    status: 422,
    field,
    detail: expect.stringContaining(words),
  });

  async function stored(path: string) {
    const [, , table, id] = path.split('/');
    const [{ secrets }] = await installed().sql(`SELECT secrets FROM ${table} WHERE id = $1`, [id]);
    const encryptionKey = installed().env.CARTWIRE_ENCRYPTION_KEY;
    return new SecretBox({ encryptionKey, oldEncryptionKeys: [] }).open(secrets);
  }

  test('credentials and headers follow a new path, and never another origin', async () => {
    const [first, second] = [await receive(), await receive()];
    const secrets = { auth: { type: 'bearer', token: 'MARKtoken' }, headers: { 'X-Key': 'MARKheader' } };
    const path = await made('endpoints', { ...idle, url: `${first.url}/a?key=MARKquery&v=1&v=2`, ...secrets });
    const tested = async (receiver) => {
      await root().post(`${path}/test`);
      return eventually(() => expect(receiver.requests).toHaveLength(1)).then(() => receiver.requests.pop());
    };
    const shown = await patch(path, { url: `${first.url}/b?v=***&v=***&key=***&more=3` });
    expect(await tested(first)).toMatchObject({
      url: '/b?v=1&v=2&key=MARKquery&more=3',
      headers: { authorization: 'Bearer MARKtoken', 'x-key': 'MARKheader' },
    });
    expect(await patch(path, { url: `${first.url}/b?other=***` })).toMatchObject(refusal('url', 'no stored value'));

    const { url } = second;
    expect(await patch(path, { url: `${url}/?key=***` })).toMatchObject(refusal('url'));
    expect(await patch(path, { url, headers: shown.headers })).toMatchObject(refusal('headers.X-Key'));
    expect(await patch(path, { url, auth: shown.auth })).toMatchObject(refusal('auth.token'));
    expect(await patch(path, { url, headers: { 'X-New': 'given' } })).toMatchObject({ auth: null });
    const moved = await tested(second);
    expect(moved.headers['x-new']).toBe('given');
    expect(JSON.stringify(moved)).not.toContain('MARK');
    await Promise.all([first.close(), second.close()]);
  });

  test('one member of auth or tls is changed, and the masked ones are kept', async () => {
    const [client, { certificate: ca }] = await Promise.all([selfSigned('client'), selfSigned('ca')]);
    const auth = { type: 'basic', username: 'MARKuser', password: 'old' };
    const path = await made('endpoints', { ...idle, auth, tls: { ...client, ca: client.certificate } });
    const shown = await root().get(path);
    expect(JSON.stringify(shown)).not.toMatch(/MARK|BEGIN/);
    await root().patch(path, { auth: { ...shown.auth, password: 'new' }, tls: { ...shown.tls, ca } });
    expect(await stored(path)).toMatchObject({
      auth: { ...auth, password: 'new' },
      tls: { ca: ca.trim(), certificate: client.certificate.trim(), key: client.key.trim() },
    });

    const bearer = { type: 'bearer', token: '***' };
    expect(await patch(path, { auth: bearer })).toMatchObject(refusal('auth.token', 'no stored value'));
    expect(await patch(path, { url: THERE, tls: shown.tls })).toMatchObject(refusal('tls.certificate'));
    expect(await patch(path, { url: THERE })).toMatchObject({ has_client_certificate: false, has_private_ca: true });
  });

  test("an OAuth client's secret goes to no other token server", async () => {
    const auth = { type: 'oauth2', token_url: `${HERE}/token?tenant=7`, client_id: 'id', client_secret: 'hush' };
    const path = await made('endpoints', { ...idle, auth });
    const shown = (await root().get(path)).auth;
    await root().patch(path, { auth: { ...shown, scope: 'orders' } });
    expect((await stored(path)).auth).toMatchObject({ ...auth, scope: 'orders' });
    const elsewhere = { ...shown, token_url: `${THERE}/token`, client_id: 'id' };
    expect(await patch(path, { auth: elsewhere })).toMatchObject(refusal('auth.client_secret'));
    expect(await patch(path, { url: THERE, auth: shown })).toMatchObject(refusal('auth.client_id'));
  });

  test("a source's load URL keeps its token through an edit, and takes nothing to another origin", async () => {
    const credentials = { type: 'bearer', token: 'hush' };
    const load_url = `${HERE}/{kind}?id={id}&token=MARK`;
    const path = await made('sources', { platform: 'magento', load_url, credentials });
    const shown = (await root().get(path)).load_url;
    expect(shown).toBe(`${HERE}/{kind}?id={id}&token=***`);
    await root().patch(path, { load_url: shown.replace('{kind}', 'v2/{kind}') });
    expect((await stored(path)).load_url).toBe(`${HERE}/v2/{kind}?id={id}&token=MARK`);

    expect(await patch(path, { load_url: shown.replace(HERE, THERE), credentials })).toMatchObject(refusal('load_url'));
    for (const move of [{ load_url: `${THERE}/{id}` }, { api_url: THERE }]) {
      expect(await patch(path, move)).toMatchObject(refusal('credentials'));
      const masked = { ...credentials, token: '***' };
      expect(await patch(path, { ...move, credentials: masked })).toMatchObject(refusal('credentials.token'));
    }
    await root().remove(path);
  });

  test('white space around a pasted secret is dropped', async () => {
    const auth = { type: 'basic', username: ' erp', password: 'hush\n' };
    const erp = await subscribe(installed(), undefined, { secret: 'first ', signature_scheme: 'body', auth });
    const source = await made('sources', { platform: 'shopify', secret: 'shop\u00a0' });
    expect([erp.secret, (await stored(source)).secret]).toEqual(['first', 'shop']);
    await root().post(`/v1/endpoints/${erp.id}/rotate-secret`, { secret: '\tsecond ', overlap_seconds: 0 });
    await erp.publish();
    await erp.arrived(1);
    const [{ headers, body }] = erp.requests;
    expect(headers).toMatchObject({
      authorization: `Basic ${btoa('erp:hush')}`,
      'shopware-shop-signature': createHmac('sha256', 'second').update(body).digest('hex'),
    });
  });

  test('a receiver of the body scheme that changes its secret during the overlap gets every event', async () => {
    let secret = 'first';
    const verify = ({ headers, body }) =>
      headers['shopware-shop-signature'] === createHmac('sha256', secret).update(body).digest('hex') ? 200 : 401;
    const erp = await subscribe(installed(), verify, { secret, signature_scheme: 'body' });
    ({ secret } = await root().post(`/v1/endpoints/${erp.id}/rotate-secret`));
    expect((await erp.settled(await erp.publish(), 'delivered')).attempts).toHaveLength(1);
  });

  test.each([
    ['stores', { id: 'edited' }, 'name', { notify_emails: ['ops@example.com'] }],
    ['accounts', { id: 'edited' }, 'name', { partner_id: 'agency' }],
    ['endpoints', idle, 'description', { timeout_ms: 500 }],
    ['sources', { platform: 'shopify' }, 'name', { payload: 'platform' }],
  ])(
    'of edits to %s that expect the same value one is saved, beside those of other fields',
    async (kind, fields, name, other) => {
      const path = await made(kind, fields);
      const seen = await root().get(path);
      const edits = ['A', 'B', 'C'].map((value) => ({ [name]: value, expected: { [name]: seen[name] } }));
      const [otherName] = Object.keys(other);
      const replies = await Promise.all(
        [...edits, { ...other, expected: { [otherName]: seen[otherName] } }].map((edit) => patch(path, edit)),
      );
      const refused = replies.filter(({ code }) => code);
      expect(refused).toMatchObject(Array(2).fill({ status: 409, code: 'changed', field: name }));
      const saved = edits[replies.findIndex(({ code }) => !code)];
      expect(await patch(path, saved)).toMatchObject({ [name]: saved[name], ...other });
      expect(await patch(path, { expected: { nmae: '' } })).toMatchObject({ status: 422, field: 'expected.nmae' });
    },
  );

  test('edits of two parts of a scope at once both hold, and two forms cannot empty it between them', async () => {
    await made('stores', { id: 'kept', account_id: 'kept' });
    await made('stores', { id: 'dropped', account_id: 'dropped' });
    const both = ['kept', 'dropped'];
    const path = await made('endpoints', { ...idle, store_ids: both, account_ids: both });
    await Promise.all([root().patch(path, { store_ids: ['kept'] }), root().patch(path, { account_ids: ['kept'] })]);
    const seen = await root().get(path);
    expect(seen).toMatchObject({ store_ids: ['kept'], account_ids: ['kept'] });

    await root().patch(path, unlessChanged({ store_ids: null }, seen));
    expect(await patch(path, unlessChanged({ account_ids: null }, seen))).toMatchObject({
      status: 409,
      field: 'store_ids',
    });
  });

  test('a change of secrets, which no reply shows, is noticed too, and no other change is taken for one', async () => {
    const endpoint = await made('endpoints', idle);
    const source = await made('sources', { platform: 'shopify' });
    for (const [path, other] of [
      [endpoint, { timeout_ms: 500 }],
      [source, { name: 'Shop' }],
    ]) {
      const { secrets_changed_at } = await root().patch(path, { secret: 'first' });
      const expected = { secrets_changed_at };
      await root().patch(path, other);
      await root().patch(path, { secret: 'theirs', expected });
      expect(await patch(path, { secret: 'mine', expected })).toMatchObject({ status: 409 });
      expect((await stored(path)).secret).toBe('theirs');
    }
    const expected = { secrets_changed_at: (await root().get(endpoint)).secrets_changed_at };
    const rotate = async () => (await installed().api('POST', `${endpoint}/rotate-secret`, { expected })).status;
    expect([await rotate(), await rotate()]).toEqual([200, 409]);
  });

  test.each([
    [{ timeout_ms: 60_000 }, 'timeout_ms: must be at most 30,000'],
    [{ max_concurrency: 1.5 }, 'max_concurrency: must be a whole number'],
    [{ rate_limit_per_second: '5' }, 'rate_limit_per_second: must be a number'],
    [{ event_types: [] }, 'event_types: cannot be empty'],
    [{ description: 'a'.repeat(501) }, 'description: must have at most 500 characters'],
    [{ ordering: 'fifo' }, 'ordering: must be "none" or "entity"'],
    [{ notify_emails: ['ops'] }, 'notify_emails[0]: must be an email address such as "ops@example.com"'],
    [{ auth: { type: 'digest' } }, 'auth.type: must be "basic", "bearer", "oauth2", "aws", or "ssh_key"'],
    [
      { schema_versions: { 'a b': 1 } },
      'schema_versions.a b: has a name that must be a type, "order.*", "*.created" or "*"',
    ],
  ])('case %#: a refusal is in plain words', async (fields, detail) => {
    expect((await installed().api('POST', '/v1/endpoints', { ...idle, ...fields })).body.detail).toBe(detail);
  });
}
