import { range, subscribe } from '../flows/subscribe.js';
import { eventually, type Installation } from '../rig/index.js';
import { clientOf, idsOf } from './client.js';

export function feed(installation: () => Installation): void {
  test.concurrent('a follower sees each event once while two audit processes write, late events too', async () => {
    const cw = installation();
    const root = clientOf(cw);
    await root.post('/v1/stores', { id: 'followed' });
    const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
    const publisher = async (kind: string) => {
      const ids = [];
      for (const round of range(15)) {
        const events = range(10).map((n) => ({
          type: `${kind}.followed`,
          store_id: 'followed',
          created_at: daysAgo((round * n) % 29),
          data: {},
        }));
        const [reply] = await Promise.all([cw.publish(events), cw.publish({ ...events[0], created_at: daysAgo(31) })]);
        ids.push(...reply.body.ids);
        // The follower is to meet the end of the feed again and again.
        if (round % 3 === 0) await eventually(() => expect(seen).toContain(ids.at(-1)));
      }
      return ids;
    };
    const seen = [];
    const publishing = Promise.all(['order', 'product', 'customer'].map(publisher));
    const path = `/v1/events?store_id=followed&created_after=${daysAgo(30)}&limit=17`;
    let cursor = '';
    const poll = async () => {
      const page = await root.get(`${path}&cursor=${cursor}`);
      seen.push(...idsOf(page.data));
      cursor = page.next_cursor ?? cursor;
    };
    await eventually(async () => (await poll(), expect(seen.length).toBeGreaterThanOrEqual(450)), {
      everyMs: 5,
      timeoutMs: 50_000,
    });
    await poll();
    expect(seen.toSorted()).toEqual((await publishing).flat().sort());
    expect(idsOf(await root.all(`${path}&order=desc`))).toEqual(seen.toReversed());
  });

  test.concurrent('tail_cursor of the newest page starts a follower at the end', async () => {
    const root = clientOf(installation());
    const event = { type: 'order.tailed', data: {} };
    await root.logged(event);
    const { tail_cursor } = await root.get('/v1/events?type=order.tailed&order=desc&limit=1');
    const later = await root.logged(event);
    expect(idsOf((await root.get(`/v1/events?type=order.tailed&cursor=${tail_cursor}`)).data)).toEqual([later]);
  });

  test.concurrent('a span of created_at is exact at its ends, whatever its length or spelling', async () => {
    const root = clientOf(installation());
    const times = ['09:59:59.999', '10:00:00.000', '10:00:04.000', '10:59:59.000', '11:30:00.000', '13:00:00.000'].map(
      (time) => `2020-05-01T${time}Z`,
    );
    for (const index of [3, 0, 5, 1, 4, 2])
      await root.logged({ type: 'order.dated', created_at: times[index], data: {} });
    const found = async (query) =>
      (await root.get(`/v1/events?type=order.dated&${query}`)).data.map(({ created_at }) => created_at).sort();
    for (const [from, after] of times.entries())
      for (const [to, before] of times.entries())
        expect(await found(`created_after=${after}&created_before=${before}`)).toEqual(times.slice(from + 1, to));
    for (const spelling of ['2020-05-01T13:00:00+02:00', '2020-05-01 11:00', '1588330800'])
      expect(await found(`created_after=${spelling}`)).toEqual(times.slice(4));
  });

  test.concurrent('the log gives data byte for byte, and ends a page of large events early', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const data = '{ "z":1,"id":9007199254740993,"total":19.90,"q":1e2,"note":"a\\u0000b é \\/" }';
    const id = await root.logged(`{"type":"order.exact","entity_id":"O'Neil%","data":${data}}`);
    for (const path of [`/v1/events/${id}`, "/v1/events?entity_id=O'Neil%25"])
      expect((await cw.api('GET', path)).text).toContain(`"data":${data}`);
    expect((await root.get(`/v1/events/${id}`)).body).toContain(data);

    const large = await Promise.all(
      range(10).map(() => root.logged({ type: 'order.large', data: { text: 'a'.repeat(1_000_000) } })),
    );
    expect(await root.get('/v1/events?type=order.large')).toMatchObject({ has_more: true, data: { length: 9 } });
    expect(idsOf(await root.all('/v1/events?type=order.large')).sort()).toEqual(large.sort());
  });

  test.concurrent('deliveries of one instant are paged each once, by whichever filter', async () => {
    const cw = installation();
    const [erp, crm] = [await subscribe(cw), await subscribe(cw)];
    await crm.change({ event_types: [erp.type] });
    await erp.publishMany(25);
    await Promise.all([erp.logged({ delivered: 25 }), crm.logged({ delivered: 25 })]);
    for (const [filter, count] of [
      [`endpoint_id=${erp.id}`, 25],
      [`type=${erp.type}`, 50],
      [`type=${erp.type}&endpoint_id=${crm.id}`, 25],
    ]) {
      const ids = idsOf(await clientOf(cw).all(`/v1/deliveries?limit=7&${filter}`));
      expect([ids.length, new Set(ids).size]).toEqual([count, count]);
    }
  });

  test.concurrent('an event says why each endpoint did not match', async () => {
    const cw = installation();
    const root = clientOf(cw);
    await root.post('/v1/stores', { id: 'elsewhere' });
    const event_types = ['order.asked'];
    const endpoints = [];
    for (const options of [
      { event_types },
      {},
      { event_types, store_ids: ['elsewhere'] },
      { event_types, filter: 'data.total > 100' },
    ])
      endpoints.push(await subscribe(cw, undefined, options));
    const id = await root.logged({ type: 'order.asked', data: { total: 5 } });
    endpoints.push(await subscribe(cw, undefined, { event_types }));
    const matches = await root.all(`/v1/events/${id}/matches?limit=100`);
    expect(endpoints.map(({ id }) => matches.find(({ endpoint_id }) => endpoint_id === id).reason)).toEqual([
      null,
      ...[/not among its event types/, /does not cover the store/, /filter is false/, /made after/].map((reason) =>
        expect.stringMatching(reason),
      ),
    ]);
  });
}
