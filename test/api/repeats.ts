import { subscribe } from '../flows/subscribe.js';
import { eventually, type Installation } from '../rig/index.js';
import { clientOf, idsOf } from './client.js';

/** Actions that are sent twice, or by someone whose page is out of date. */
export function repeats(installation: () => Installation): void {
  async function failures(count: number) {
    const cw = installation();
    const root = clientOf(cw);
    const receiver = { status: 400 };
    const erp = await subscribe(cw, () => receiver.status);
    await erp.publishMany(count);
    await erp.logged({ failed: count });
    const run = async (action: string, body: object) =>
      root.finished(await root.post(`/v1/deliveries/${action}`, body));
    return { cw, root, erp, receiver, run, seen: await erp.deliveries() };
  }

  test.concurrent('failures that are redelivered by id, at once and again later, arrive once', async () => {
    const { erp, receiver, run, seen } = await failures(3);
    receiver.status = 200;
    const request = { ids: idsOf(seen) };
    const jobs = await Promise.all([run('replay', request), run('replay', request)]);
    await erp.logged({ delivered: 3 });
    jobs.push(await run('replay', request));
    expect([jobs.reduce((sum, job) => sum + job.affected, 0), erp.requests.length]).toEqual([3, 6]);
    expect(await run('replay', { ...request, status: 'delivered' })).toMatchObject({ affected: 3 });
  });

  test.concurrent('an action with a version leaves alone what has been dealt with since', async () => {
    const { cw, root, erp, run, seen } = await failures(3);
    const [replayed, discarded] = seen;
    await root.post(`/v1/deliveries/${replayed.id}/replay`, { version: replayed.version });
    await root.post(`/v1/deliveries/${discarded.id}/discard`, { version: discarded.version });
    await erp.logged({ failed: 2, cancelled: 1 });
    for (const { id, version } of [replayed, discarded])
      for (const action of ['replay', 'discard'])
        expect((await cw.api('POST', `/v1/deliveries/${id}/${action}`, { version })).status).toBe(409);

    const versions = Object.fromEntries(seen.map(({ id, version }) => [id, version]));
    expect(await run('replay', { ids: idsOf(seen), versions })).toMatchObject({
      affected: 1,
      purpose: { selected: 3 },
    });
    await erp.arrived(5);
  });

  test.concurrent('a job takes no more than was counted, and says what it was for', async () => {
    const { root, erp, run } = await failures(2);
    const filter = { endpoint_id: erp.id, status: 'failed', failed_since: '-1h' };
    const { count, pinned } = await root.get(`/v1/deliveries/count?pin=true&${new URLSearchParams(filter)}`);
    await erp.publish();
    await erp.logged({ failed: 3 });
    const job = await run('replay', { ...filter, ...pinned });
    expect([count, job.affected]).toEqual([2, 2]);
    expect(job.purpose).toEqual({ endpoint_id: erp.id, status: ['failed'], failed_since: pinned.failed_since });
    await erp.logged({ failed: 3 });
    expect(await run('replay', { ...filter, ...pinned })).toMatchObject({ affected: 0 });
    expect((await run('discard', { entity_id: 'ada@example.com' })).purpose.entity_id).toBe('***');
  });

  test.concurrent(
    'a request with an Idempotency-Key is carried out once, and its reply is not stored in the clear',
    async () => {
      const { cw, root, erp, seen } = await failures(1);
      const post = (key: string, path: string, body?: object, token = cw.token) =>
        cw.api('POST', path, body, token, { 'idempotency-key': key });
      const endpoint = { url: 'http://127.0.0.1:9/once', event_types: ['never.sent'] };
      for (const [path, body] of [
        ['/v1/endpoints', endpoint],
        ['/v1/keys', { role: 'viewer' }],
        [`/v1/endpoints/${erp.id}/rotate-secret`, {}],
        [`/v1/endpoints/${erp.id}/test`, {}],
        ['/v1/deliveries/discard', { type: 'never.sent' }],
      ]) {
        const [first, second] = await Promise.all([post(path, path, body), post(path, path, body)]);
        expect(first.status).toBeLessThan(300);
        expect([second.status, second.body]).toEqual([first.status, first.body]);
      }
      expect(JSON.stringify(await cw.sql('SELECT * FROM keyed_requests'))).not.toMatch(/whsec_|cwk_|\/v1/);
      expect((await post('/v1/endpoints', '/v1/endpoints', { ...endpoint, description: 'Other' })).status).toBe(422);

      const colleague = await root.as({ role: 'operator' });
      await post('/v1/endpoints', '/v1/endpoints', endpoint, colleague.token);
      expect((await root.get('/v1/endpoints?search=/once')).data).toHaveLength(2);

      const replay = `/v1/deliveries/${seen[0].id}/replay`;
      const statuses = [];
      for (const body of [{ version: -1 }, {}, {}]) statuses.push((await post('replay', replay, body)).status);
      expect(statuses).toEqual([422, 202, 409]);
    },
  );

  test.concurrent('the repeat of a discard leaves alone what has been replayed since', async () => {
    const { cw, root, erp, seen } = await failures(1);
    const path = `/v1/deliveries/${seen[0].id}`;
    const discard = () => cw.api('POST', `${path}/discard`, {}, cw.token, { 'idempotency-key': path });
    await eventually(async () => expect((await discard()).body.status).toBe('cancelled'));
    await root.post(`${path}/replay`);
    await erp.logged({ failed: 1 });
    expect(await discard()).toMatchObject({ status: 200, body: { status: 'failed' } });
  });

  test.concurrent("a deleted endpoint's failures leave the DLQ, and offer no replay", async () => {
    const { root, erp } = await failures(2);
    await root.remove(`/v1/endpoints/${erp.id}`);
    await erp.logged({ cancelled: 2 });
    expect(await erp.deliveries()).toMatchObject(Array(2).fill({ reason: 'endpoint_deleted', replayable: false }));
    expect((await root.get(`/v1/jobs?endpoint_id=${erp.id}`)).data).toMatchObject([
      { purpose: { reason: 'endpoint_deleted' } },
    ]);
  });
}
