import { readFileSync } from 'node:fs';
import { eventually, type Installation } from '../rig/index.js';
import { clientOf } from './client.js';
import { ROLES, ROUTES } from './route-table.js';

export const COMMITTED = JSON.parse(readFileSync(new URL('../../docs/openapi.json', import.meta.url), 'utf8'));

const OPERATIONS = Object.entries(COMMITTED.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { operationId: id }]) => ({ id, method: method.toUpperCase(), path })),
);

/** The things that a route can delete, named by the part of the path that their routes begin with. */
const DELETABLE = {
  endpoints: (store: string) => ({ url: 'http://127.0.0.1:9/', store_ids: [store], retry_schedule_seconds: [] }),
  sources: (store: string) => ({ platform: 'shopify', store_id: store, secret: 's' }),
  keys: () => ({ role: 'viewer' }),
};

/** One of everything, named by the part of the path that its routes begin with. */
async function tenant(cw: Installation, name: string) {
  const root = clientOf(cw);
  const [partner, accounts, stores] = [`${name}-partner`, `${name}-account`, `${name}-store`];
  await root.post('/v1/accounts', { id: accounts, partner_id: partner });
  await root.post('/v1/stores', { id: stores, account_id: accounts });
  const admin = await root.as({ role: 'admin', partner_id: partner });
  const make = async (kind: string) => (await admin.post(`/v1/${kind}`, DELETABLE[kind](stores))).id;
  const endpoints = await make('endpoints');
  const event = { type: 'order.placed', store_id: stores, idempotency_key: 'one' };
  const events = await admin.logged({ ...event, data: { n: 1 } });
  await cw.publish({ ...event, data: { n: 2 } });
  const first = (path: string) => eventually(async () => (await admin.get(path)).data[0].id);
  const sources = await make('sources');
  const owner = await root.as({ role: 'operator', store_ids: [stores] });
  const ids = {
    partner,
    accounts,
    stores,
    events,
    endpoints,
    sources,
    deliveries: await first('/v1/deliveries?status=failed'),
    rejected: await first('/v1/rejected'),
    keys: await make('keys'),
    jobs: (await owner.post('/v1/deliveries/replay', { type: 'no.such' })).id,
  };
  return { ids, make };
}

/** What routes change. None of it may move while the record of changes refuses its entry. */
const stateOf = (cw: Installation) =>
  cw.sql(
    `SELECT version, (SELECT count(*) FROM jobs) AS jobs, (SELECT count(*) FROM sessions) AS sessions,
       (SELECT count(*) FROM source_syncs) AS syncs
     FROM installation`,
  );

export function everyRoute(installation: () => Installation): void {
  let cw: Installation;
  let shared, makeOurs, theirs;
  const tokens: Record<string, string> = {};

  beforeAll(async () => {
    cw = installation();
    [{ ids: shared, make: makeOurs }, { ids: theirs }] = await Promise.all([tenant(cw, 'our'), tenant(cw, 'their')]);
    const root = clientOf(cw);
    for (const role of ['admin', 'operator', 'viewer', 'publisher'])
      tokens[role] = (await root.as({ role, partner_id: shared.partner })).token;
    tokens.receiver = (await root.as({ role: 'viewer', endpoint_id: shared.endpoints })).token;
    tokens.portal = (await root.post(`/v1/stores/${shared.stores}/portal-links`)).token;
  });

  test('the table has every route, and no other', () => {
    expect(OPERATIONS.map(({ id }) => id).sort()).toEqual(Object.keys(ROUTES).sort());
  });

  test.each(OPERATIONS)('$method $path', async ({ id, method, path }) => {
    const { roles, body, unlimited, foreign, unrecorded } = ROUTES[id];
    const kind = path.split('/')[2];
    // Other routes need the shared things, so a DELETE gets one of its own.
    const ours = method === 'DELETE' && kind in DELETABLE ? { ...shared, [kind]: await makeOurs(kind) } : shared;
    const call = (ids, token) => {
      const values = { id: ids[kind], type: 'order.placed', version: 1, sync_id: 'none' };
      return cw.api(
        method,
        path.replace(/\{(\w+)\}/g, (_, name) => values[name]),
        body?.(ids),
        token,
      );
    };
    expect((await call(ours, null)).status).toBe(401);
    if (method !== 'GET' && !unrecorded) {
      // A job that an earlier route has started, such as a discard, changes the settings by itself.
      await eventually(async () => expect(await cw.sql(`SELECT kind FROM jobs WHERE status = 'running'`)).toEqual([]));
      const before = await stateOf(cw);
      await cw.sql('ALTER TABLE changes ADD CONSTRAINT refuses CHECK (false) NOT VALID');
      const reply = await call(ours, cw.token).finally(() => cw.sql('ALTER TABLE changes DROP CONSTRAINT refuses'));
      expect({ done: reply.status < 300, state: await stateOf(cw) }).toEqual({ done: false, state: before });
    }
    if (unlimited) expect([401, 403, 500]).not.toContain((await call(ours, cw.token)).status);
    const allowed = unlimited ? [] : roles;

    for (const role of ROLES.filter((role) => !allowed.includes(role)))
      expect([role, (await call(ours, tokens[role])).status]).toEqual([role, 403]);

    for (const role of allowed) {
      if (!path.includes('{id}') && !foreign) break;
      const reply = await call(theirs, tokens[role]);
      expect([role, reply.status]).toEqual([role, foreign ?? 404]);
      if (foreign === 202) expect(reply.body.total).toBe(0);
    }

    for (const role of allowed) {
      // Signing out would end the portal's token.
      const token =
        id === 'session.close' && role === 'portal'
          ? (await clientOf(cw).post(`/v1/stores/${ours.stores}/portal-links`)).token
          : tokens[role];
      const reply = await call(ours, token);
      // Our thing may be gone or changed by the role before, and we have no sync.
      const gone = (method === 'DELETE' && role !== allowed[0]) || path.includes('{sync_id}');
      expect([
        role,
        reply.status < 300 || reply.status === 409 || (gone && reply.status === 404) ? 'ok' : reply.text,
      ]).toEqual([role, 'ok']);
      for (const foreignId of Object.values(theirs)) expect(reply.text).not.toContain(foreignId);
    }
  });

  // Whichever routes have run, the other tenant's things are untouched.
  afterAll(async () => {
    const root = clientOf(cw);
    expect(await root.get(`/v1/deliveries/${theirs.deliveries}`)).toMatchObject({ status: 'failed', attempt_count: 1 });
    expect(await root.get(`/v1/endpoints/${theirs.endpoints}`)).toMatchObject({ description: '' });
    expect(await root.get(`/v1/rejected/${theirs.rejected}`)).toMatchObject({ status: 'open' });
  });
}
