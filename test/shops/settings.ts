import { eventually, kcat, receive, type Installation } from '../rig/index.js';
import { newSource, newStore, SECRET, thin } from './harness.js';
import { orderShop } from './order-shop.js';

export function settingsTests(installed: () => Installation, closing: { close(): unknown }[]) {
  const credentials = { type: 'consumer_key', consumer_key: 'ck_1', consumer_secret: 'cs_1' };
  const access = { api_url: 'http://127.0.0.1:9', credentials };

  test.concurrent.each([
    [{ platform: 'bigcommerce' }, 'platform'],
    [{ platform: 'magento', store_id: 'nowhere' }, 'store_id'],
    [{ platform: 'magento', store_map: { 1: 'nowhere' } }, 'store_map'],
    [{ platform: 'woocommerce', store_map: { 1: 'default' } }, 'store_map'],
    [{ platform: 'magento', ...access }, 'credentials.type'],
    [{ platform: 'magento', api_url: access.api_url }, 'credentials'],
    [{ platform: 'woocommerce', ...access, api_url: 'shop' }, 'api_url'],
    [{ platform: 'magento', load_url: 'http://127.0.0.1:9/orders' }, 'load_url'],
    [{ platform: 'shopify', sync_interval_seconds: 59 }, 'sync_interval_seconds'],
  ])('%j is refused for its %s', async (body, field) => {
    const reply = await installed().api('POST', '/v1/sources', body);
    expect([reply.status, reply.body.field]).toEqual([422, field]);
  });

  test.concurrent('secrets are shown once, stored sealed, and do not follow an address to another host', async () => {
    const cw = installed();
    const source = await newSource(cw, 'woocommerce', 'default', { ...access, name: 'Shop', max_concurrency: 2 });
    const path = `/v1/sources/${source.id}`;
    const changed = await cw.api('PATCH', path, { payload: 'platform' });
    expect(changed.body).toMatchObject({ name: 'Shop', max_concurrency: 2, credentials_type: 'consumer_key' });
    const stored = await cw.sql('SELECT * FROM sources WHERE id = $1', [source.id]);
    const shown = [changed.text, (await cw.api('GET', '/v1/sources')).text, (await cw.api('GET', '/v1/changes')).text];
    expect(JSON.stringify([stored, shown])).not.toMatch(new RegExp(`${SECRET}|"cs_1`));
    expect((await cw.api('PATCH', path, { api_url: 'http://127.0.0.2:9' })).body.field).toBe('credentials');
  });

  test.concurrent('a shop has one source for a store, however many ask at once', async () => {
    const cw = installed();
    const [one, other] = await Promise.all([newStore(cw, closing), newStore(cw, closing)]);
    const make = (store_id, slash = '') =>
      cw.api('POST', '/v1/sources', {
        platform: 'woocommerce',
        store_id,
        credentials,
        api_url: access.api_url + slash,
      });
    const replies = await Promise.all(['', '/', '', '/'].map((slash) => make(one.id, slash)));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
    const path = `/v1/sources/${(await make(other.id)).body.id}`;
    expect((await cw.api('PATCH', path, { store_id: one.id })).body.detail).toContain('already has a source');

    await cw.sql('UPDATE sources SET store_id = $1 WHERE store_id = $2', [one.id, other.id]);
    expect((await cw.api('PATCH', path, { name: 'From before the rule' })).status).toBe(200);
  });

  test.concurrent('a shop is known under each form of its address, and in each store of its map', async () => {
    const cw = installed();
    const [home, german, spare] = (await Promise.all([1, 2, 3].map(() => newStore(cw, closing)))).map(({ id }) => id);
    const shop = await receive(() => 503);
    closing.push(shop);
    const fields = { platform: 'magento', api_url: shop.url, credentials: { type: 'bearer', token: 'token' } };
    const make = async (more) => (await cw.api('POST', '/v1/sources', { ...fields, ...more })).status;
    expect(await make({ store_id: home, store_map: { de: german, '*': home } })).toBe(201);

    const secure = shop.url.replace('http:', 'https:');
    for (const api_url of [secure, `${shop.url}/rest`, `${shop.url}/rest/V1/`, `${shop.url}/rest/de/V1`]) {
      expect([api_url, await make({ store_id: home, api_url })]).toEqual([api_url, 409]);
      expect((await cw.api('GET', `/v1/sources?api_url=${api_url}`)).body.data).toHaveLength(1);
    }
    expect(await make({ store_id: home, api_url: `${shop.url}/outlet` })).toBe(201);

    expect(await make({ store_id: german })).toBe(409);
    expect(await make({ store_id: spare, store_map: { de: german } })).toBe(409);
    expect(await make({ store_id: spare, store_map: { at: german, de: null } })).toBe(201);
  });

  test.concurrent.each([
    ['a heartbeat', (source) => source.send([])],
    [
      'a record in its inbox',
      async (source) => {
        const { inbox_topic } = await source.show();
        await kcat.produce(installed().brokers, inbox_topic, [JSON.stringify(thin(1, 'order.deleted'))]);
      },
    ],
  ])('a Magento counts as not connected until %s comes', async (_, speak) => {
    const cw = installed();
    const shop = await orderShop([]);
    closing.push(shop);
    const source = await newSource(cw, 'magento', (await newStore(cw, closing)).id, { ...shop.access, inbox: true });
    const codes = async () => (await source.show()).health.problems.map(({ code }) => code);
    expect(await codes()).toContain('not_connected');
    await speak(source);
    await eventually(async () => expect(await codes()).not.toContain('not_connected'), { timeoutMs: 60_000 });
  });

  test.concurrent('a new secret and a deletion count at once', async () => {
    const cw = installed();
    const source = await newSource(cw, 'magento', (await newStore(cw, closing)).id);
    await cw.api('PATCH', `/v1/sources/${source.id}`, { secret: 'another secret' });
    expect((await source.send(thin(1))).status).toBe(401);
    expect((await cw.api('DELETE', `/v1/sources/${source.id}`)).status).toBe(204);
    expect((await source.send(thin(1))).status).toBe(404);
  });

  test.concurrent("a limited key neither sees nor feeds another's stores", async () => {
    const cw = installed();
    const { id } = await newStore(cw, closing);
    const { token } = (await cw.api('POST', '/v1/keys', { role: 'admin', store_ids: [id] })).body;
    const shared = await newSource(cw, 'magento', id, { store_map: { 1: id, 2: 'default' } });
    const own = await cw.api('POST', '/v1/sources', { platform: 'Magento' }, token);
    expect(own.body).toMatchObject({ store_id: id, secret: expect.stringMatching(/^\w{64}$/) });
    expect((await cw.api('GET', '/v1/sources', undefined, token)).body.data).toMatchObject([{ id: own.body.id }]);
    expect((await cw.api('GET', `/v1/sources/${shared.id}`, undefined, token)).status).toBe(404);
    expect((await cw.api('PATCH', `/v1/sources/${own.body.id}`, { store_map: { 1: 'default' } }, token)).status).toBe(
      403,
    );
  });
}
