import { dataOf, subscribe } from '../flows/subscribe.js';
import { eventually, kcat, type Installation } from '../rig/index.js';
import { clientOf, rejectedWith } from './client.js';

export function resubmissions(installation: () => Installation): void {
  async function reject(...values: string[]) {
    const cw = installation();
    await kcat.produce(cw.brokers, cw.topic('inbox'), values);
    return Promise.all(values.map((value) => rejectedWith(cw, value)));
  }

  test.concurrent('broken JSON is refused until it is mended, and the answer is what ingest made of it', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const erp = await subscribe(cw);
    const start = `{"type":"${erp.type}"`;
    const [id] = await reject(start);
    for (const body of [{}, { value: `${start},` }])
      expect((await cw.api('POST', `/v1/rejected/${id}/resubmit`, body)).body).toMatchObject({
        status: 422,
        field: 'value',
      });
    expect(await root.finished(await root.post('/v1/rejected/resubmit', { ids: [id] }))).toMatchObject({ affected: 0 });

    const { outcome, successor_id } = await root.post(`/v1/rejected/${id}/resubmit`, { value: `${start}}` }).then(() =>
      eventually(async () => {
        const record = await root.get(`/v1/rejected/${id}`);
        expect(await root.get(`/v1/rejected/${record.successor_id}`)).toMatchObject({ reason: 'data is missing' });
        return record;
      }),
    );
    expect(outcome).toBe('rejected');
    await root.post(`/v1/rejected/${successor_id}/resubmit`, { value: `${start},"data":{"total":19.90}}` });
    await eventually(async () => expect((await root.get(`/v1/rejected/${successor_id}`)).outcome).toBe('accepted'));
    await erp.arrived(1);
    expect(erp.requests[0].body.toString()).toContain('"total":19.90');
  });

  test.concurrent('a resubmission that a crash repeats makes one event, or one new rejected record', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const erp = await subscribe(cw);
    const event = { type: erp.type, entity_id: 'A7' };
    const [good, bad] = await reject(`${erp.type} to be mended`, `${erp.type} to stay broken`);

    async function resubmitTwice(id: string, value: object) {
      const resubmit = async () => {
        await root.post(`/v1/rejected/${id}/resubmit`, { value: JSON.stringify(value) });
        return eventually(async () => {
          const { outcome, successor_id } = await root.get(`/v1/rejected/${id}`);
          expect(outcome).not.toBeNull();
          return { outcome, successor_id };
        });
      };
      const first = await resubmit();
      // As if the API had died after Kafka took the record, and before its transaction was committed.
      await cw.sql('UPDATE rejected SET resubmitted_at = NULL, outcome = NULL, successor_id = NULL WHERE id = $1', [
        id,
      ]);
      expect(await resubmit()).toEqual(first);
      return first.outcome;
    }
    expect(await resubmitTwice(good, { ...event, data: {} })).toBe('accepted');
    expect(await resubmitTwice(bad, event)).toBe('rejected');

    // An entity's events are logged in order, so a second copy would be there before this one.
    await erp.settled(await erp.publish(event), 'delivered');
    expect(await erp.deliveries()).toHaveLength(2);
  });

  test.concurrent('records are dismissed, one or many, and then not resubmitted', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const [one, ...ids] = await reject('junk one', 'junk two', 'junk three');
    for (let turn = 0; turn < 2; turn++)
      expect(await root.post(`/v1/rejected/${one}/dismiss`)).toMatchObject({
        status: 'dismissed',
        resubmittable: false,
      });
    expect((await cw.api('POST', `/v1/rejected/${one}/resubmit`, { value: '{}' })).status).toBe(409);
    expect(await root.finished(await root.post('/v1/rejected/dismiss', { ids, per_second: 2 }))).toMatchObject({
      affected: 2,
    });
    expect((await root.get('/v1/rejected?status=dismissed')).data).toHaveLength(3);
  });

  test.concurrent(
    'records of two mistyped stores each go to their own, and the job counts what came back',
    async () => {
      const cw = installation();
      const root = clientOf(cw);
      for (const id of ['east', 'west']) await root.post('/v1/stores', { id });
      const erp = await subscribe(cw);
      const ids = await reject(
        ...['eats', 'wets', 'nowhere'].map((store_id) =>
          JSON.stringify({ type: erp.type, store_id, data: { store_id } }),
        ),
      );
      const refused = await cw.api('POST', '/v1/rejected/resubmit', { ids, to_store_id: 'east' });
      expect(refused.body).toMatchObject({ status: 422, detail: expect.stringContaining('eats, nowhere, wets') });
      const job = await root.post('/v1/rejected/resubmit', { ids, store_map: { eats: 'east', wets: 'west' } });
      expect(await root.finished(job)).toMatchObject({ affected: 3, rejected_again: 1 });
      await erp.arrived(2);
      const moves = erp.requests.map((request) => `${dataOf(request).store_id} ${JSON.parse(request.body).store_id}`);
      expect(moves.sort()).toEqual(['eats east', 'wets west']);
    },
  );

  test.concurrent(
    "conflicts of a built-in type become an event for each kind of data, and a store's key mends none",
    async () => {
      const cw = installation();
      const root = clientOf(cw);
      const store_id = 'conflicted';
      await root.post('/v1/stores', { id: store_id });
      const erp = await subscribe(cw, undefined, { event_types: ['order.paid'], store_ids: [store_id] });
      for (const n of [1, 2, 3, 3])
        await erp.publish({ type: 'order.paid', store_id, idempotency_key: 'k', entity_id: 'A/7', data: { n } });
      const operator = await root.as({ role: 'operator', store_ids: [store_id] });
      await eventually(async () => expect((await operator.get('/v1/overview')).rejected_count).toBe(3));
      const [{ id }] = (await operator.get('/v1/rejected')).data;
      expect((await cw.api('POST', `/v1/rejected/${id}/resubmit`, { value: '{}' }, operator.token)).status).toBe(403);

      expect(await operator.get('/v1/rejected/count')).toEqual({ open: 3, resubmittable: 3 });
      const job = await operator.finished(await operator.post('/v1/rejected/resubmit'));
      expect(job).toMatchObject({ affected: 3, rejected_again: 0 });
      await erp.logged({ delivered: 3 });
      expect(erp.requests.map((request) => dataOf(request).n).sort()).toEqual([1, 2, 3]);
      expect((await erp.deliveries()).map(({ entity_id }) => entity_id)).toEqual(Array(3).fill('A/7'));
      expect((await operator.get('/v1/overview')).rejected_count).toBe(0);
    },
  );
}
