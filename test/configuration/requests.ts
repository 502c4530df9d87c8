import { ApiError, Client } from '#client';
import { clientOf } from '../api/client.js';
import { COMMITTED } from '../api/every-route.js';
import type { Installation } from '../rig/index.js';
import { EXAMPLE, HERE, storedIn } from './set-up.js';

const pathsTaking = (method: string) => Object.keys(COMMITTED.paths).filter((path) => COMMITTED.paths[path][method]);

/** What a program needs to keep a set-up in step. These need the file to have been applied. */
export function requestTests(installed: () => Installation): void {
  test('a uid is unique among the living, names its thing in a path, and stays within a key', async () => {
    const cw = installed();
    const root = clientOf(cw);
    for (const [list, fields] of [
      ['/v1/endpoints', { url: HERE }],
      ['/v1/sources', { platform: 'shopify' }],
    ] as const) {
      const replies = await Promise.all([1, 2].map(() => cw.api('POST', list, { ...fields, uid: 'mine' })));
      const [made, refused] = replies.sort((a, b) => a.status - b.status).map(({ body }) => body);
      expect(refused).toMatchObject({ status: 409, field: 'uid' });
      expect(await root.get(`${list}/mine`)).toMatchObject({ id: made.id, uid: 'mine' });
      const stranger = await root.as({ role: 'admin', store_ids: ['closed'] });
      await expect(stranger.get(`${list}/mine`)).rejects.toThrow(/404.*There is no \w+ \\"mine/);
      await root.remove(`${list}/mine`);
      expect((await root.post(list, { ...fields, uid: 'mine' })).id).not.toBe(made.id);
    }
    const { token } = await root.post('/v1/stores/closed/portal-links');
    expect((await cw.api('POST', '/v1/endpoints', { url: HERE, uid: 'taken' }, token)).status).toBe(403);
  });

  test('what a GET returns is accepted by every PATCH, and changes nothing', async () => {
    const cw = installed();
    const root = clientOf(cw);
    const credentials = { type: 'bearer', token: 'MARK' };
    await root.post('/v1/sources', { platform: 'magento', load_url: `${HERE}/{id}?token=MARK`, credentials });
    const state = async () => [await storedIn(cw), await cw.sql('SELECT version FROM installation')];
    const before = await state();
    for (const route of pathsTaking('patch')) {
      const things = route.includes('{') ? await root.all(`${route.split('/{')[0]}?limit=1000`) : [{}];
      expect(things.length).toBeGreaterThan(0);
      for (const thing of things.filter(({ built_in, type }) => !built_in || type === 'order.placed')) {
        const path = route.replace(/\{(\w+)\}/g, (_, name) => thing[name === 'version' ? 'schema_version' : name]);
        const { text, body } = await cw.api('GET', path);
        // As it was written, and as a client sends it that has rounded its numbers.
        for (const sent of [text, body]) expect((await cw.api('PATCH', path, sent)).body).toEqual(body);
      }
    }
    expect(await state()).toEqual(before);
  });

  test('an edited reply changes the edited field alone, unless that cannot be changed', async () => {
    const cw = installed();
    const edit = async (path: string, fields: object) =>
      cw.api('PATCH', path, { ...(await cw.api('GET', path)).body, ...fields });
    await clientOf(cw).post('/v1/sources', { platform: 'shopify', uid: 'edited' });
    const before = await storedIn(cw);
    await edit('/v1/endpoints/erp', { description: 'Edited' });
    expect(await storedIn(cw)).toEqual({ ...before, erp: { ...before.erp, description: 'Edited' } });
    const type = '/v1/event-types/gift.sent/versions/1';
    expect((await edit(type, { description: 'Edited' })).text).toContain(EXAMPLE);
    for (const [path, field, value] of [
      [type, 'schema', {}],
      ['/v1/sources/edited', 'platform', 'magento'],
      ['/v1/stores/closed', 'id', 'open'],
      ['/v1/installation', 'retention_days', 1],
    ] as const)
      expect((await edit(path, { [field]: value })).body).toMatchObject({ status: 422, field });
    expect((await cw.api('PATCH', '/v1/endpoints/erp', { auth_type: null })).status).toBe(422);
  });

  test('every POST takes an Idempotency-Key, and a repeat gets the first reply to the letter', async () => {
    const cw = installed();
    const takesKey = (path) => COMMITTED.paths[path].post.parameters.some(({ name }) => name === 'Idempotency-Key');
    expect(pathsTaking('post').filter((path) => !takesKey(path))).toEqual([]);
    const post = (key, path, body?) => cw.api('POST', path, body, cw.token, { 'idempotency-key': key });
    for (const [path, body] of [
      ['/v1/event-types', `{"type":"once.made","schema":{},"example":${EXAMPLE}}`],
      ['/v1/configuration/apply', { configuration: { stores: [{ id: 'once' }] } }],
      ['/v1/stores', { id: 'only-once' }],
    ]) {
      const first = await post(path, path, body);
      expect(first.status).toBeLessThan(300);
      expect(await post(path, path, body)).toMatchObject({ status: first.status, text: first.text });
    }
    await post('sign-in', '/v1/session');
    expect((await post('sign-in', '/v1/session')).headers['set-cookie']).toContain('cartwire_session');
    expect((await post('sign-in', '/v1/installation/reseal')).body.field).toBe('Idempotency-Key');
  });

  test('the client pages, keeps 64-bit ids, repeats safely, and tells a refusal from an outage', async () => {
    const cw = installed();
    const client = new Client({ url: `${cw.apiUrl}/v1/`, token: cw.token });
    const call = { body: { type: 'big.id', schema: {}, example: { id: 820982911946154508n } }, idempotencyKey: 'big' };
    for (const made of [await client.post('/v1/event-types', call), await client.post('/v1/event-types', call)])
      expect(made).toMatchObject({ schema_version: 1, example: call.body.example });
    expect(await client.text('/v1/event-types/{type}/versions/{version}', { type: 'gift.sent', version: 1 })).toContain(
      EXAMPLE,
    );

    const stores = [];
    for await (const store of client.all('/v1/stores', { query: { limit: 2 } })) stores.push(store);
    expect(stores).toEqual((await client.get('/v1/stores')).data);
    await client.post('/v1/endpoints', { body: { url: HERE, uid: 'passing' } });
    expect(await client.delete('/v1/endpoints/{id}', { id: 'passing' })).toBeUndefined();

    for (const id of ['.', '..', ' '])
      await expect(client.post('/v1/deliveries/{id}/discard', { id })).rejects.toMatchObject({ status: 404 });
    await new Client({ url: cw.apiUrl, headers: { authorization: `Bearer ${cw.token}` } }).get('/v1/stores');

    const refusal = await client.post('/v1/stores', { body: { id: 'a b' } }).catch((error) => error);
    expect(refusal).toBeInstanceOf(ApiError);
    expect(refusal).toMatchObject({ status: 422, isOutage: false, faults: [{ field: 'id' }] });
    await expect(client.get('/v1/stores', { signal: AbortSignal.abort() })).rejects.toMatchObject({ isOutage: true });
  });
}
