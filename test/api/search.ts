import { hashOf, readPage } from '#database';
import { range, subscribe } from '../flows/subscribe.js';
import { eventually, type Installation } from '../rig/index.js';
import { newSource } from '../shops/harness.js';
import { shopifyOrder } from '../shops/shopify-order.js';
import { clientOf, idsOf } from './client.js';

/** Resolves once all that is logged now is in the index, so that a search cannot pass by reading the log's end. */
export async function indexed(cw: Installation): Promise<void> {
  const [{ head }] = await cw.sql('SELECT max(seq) AS head FROM events');
  const covering = 'SELECT FROM search_segments WHERE last_seq >= $1';
  await eventually(async () => expect(await cw.sql(covering, [head])).not.toEqual([]));
}

const UNINDEXED_ID = `evt_${'0'.repeat(24)}`;

export const searchFor = (q: string, more = '') => `/v1/events?q=${encodeURIComponent(q)}${more}`;

/** A span of time gives the same deliveries, whether segments have their own parts, much smaller ones or none. */
async function expectSpansOfTime(cw: Installation, path: string, stores: string[]): Promise<void> {
  const outsideTheirParts = `SELECT id FROM events e WHERE store_id = ANY($1) AND NOT EXISTS (
    SELECT FROM search_segments, jsonb_to_recordset(parts) p(first_seq bigint, last_seq bigint, first_accepted float8, last_accepted float8)
    WHERE e.seq BETWEEN p.first_seq AND p.last_seq AND extract(epoch FROM accepted_at) * 1000 BETWEEN first_accepted - 0.5 AND last_accepted + 0.5)`;
  expect(await cw.sql(outsideTheirParts, [stores])).toEqual([]);

  const small = `(SELECT jsonb_agg(p ORDER BY first_seq) FROM (
    SELECT min(seq) AS first_seq, max(seq) AS last_seq,
      extract(epoch FROM min(accepted_at)) * 1000 AS first_accepted, extract(epoch FROM max(accepted_at)) * 1000 AS last_accepted
    FROM events WHERE seq BETWEEN s.first_seq AND s.last_seq GROUP BY seq / 50) p)`;
  const root = clientOf(cw);
  const all = await root.all(path);
  const edge = all[all.length >> 1].accepted_at;
  for (const parts of ['parts', small, 'NULL']) {
    await cw.sql(
      `UPDATE search_segments s SET parts = ${parts} WHERE id IN (SELECT id FROM search_segments FOR UPDATE SKIP LOCKED)`,
    );
    expect(await root.all(`${path}&since=${edge}`)).toEqual(all.filter(({ accepted_at }) => accepted_at >= edge));
    expect(await root.all(`${path}&until=${edge}`)).toEqual(all.filter(({ accepted_at }) => accepted_at < edge));
  }
}

export function search(installation: () => Installation): void {
  test.concurrent('a Shopify order is found by what its customer knows, at once and from the index', async () => {
    const cw = installation();
    const root = clientOf(cw);
    for (const id of ['found', 'not-found']) await root.post('/v1/stores', { id });
    const source = await newSource(cw, 'shopify', 'found');
    const more = `, "customer": {"id": 7001, "email": "Di@Example.com", "last_name": "Strau\\u00df"},
      "fulfillment_status": "fulfilled",
      "fulfillments": [{"id": 1, "status": "success", "tracking_number": "1Z999AA1", "tracking_numbers": ["1Z999AA1"]}]`;
    expect(await source.send(shopifyOrder('9007199254740993', more), 'orders/create')).toMatchObject({ status: 200 });
    const other = await root.logged({
      type: 'order.placed',
      store_id: 'found',
      data: { number: '#10420', note: '1042' },
    });
    const story = await eventually(async () => {
      const { data } = await root.get('/v1/events?store_id=found&entity_id=9007199254740993');
      expect(data.map(({ type }) => type)).toContain('order.shipped');
      return data;
    });
    expect(story.map(({ order_number }) => order_number)).toEqual(story.map(() => '#1042'));

    const [operator, viewer, stranger] = [
      await root.as({ role: 'operator', store_ids: ['found'] }),
      await root.as({ role: 'viewer', store_ids: ['found'] }),
      await root.as({ role: 'operator', store_ids: ['not-found'] }),
    ];
    const references = ['#1042', '1042', ' # 1042', 'hat', '1z999aa1', '9007199254740993', '18446744073709551615'];
    const personal = ['DI@example.COM', 'strauss', 'Strauß'];
    const expectFound = async (client: typeof root, q: string, ids: string[]) =>
      expect([q, idsOf((await client.get(searchFor(q))).data)]).toEqual([q, ids]);
    for (const q of [references[0], personal[0]]) await expectFound(operator, q, idsOf(story));
    await expectFound(viewer, personal[0], []);
    await indexed(cw);
    for (const q of [...references, ...personal]) {
      await expectFound(operator, q, idsOf(story));
      await expectFound(viewer, q, personal.includes(q) ? [] : idsOf(story));
      await expectFound(stranger, q, []);
    }
    for (const q of ['104', '9007199254740992', 'example.com', '%', "' OR ''='"]) await expectFound(operator, q, []);
    for (const q of [other.toUpperCase(), `dlv_${other.slice(4)}${'0'.repeat(16)}`])
      await expectFound(operator, q, [other]);
    await expectFound(stranger, other, []);
    for (const q of ['#', 'x'.repeat(256)])
      expect(await cw.api('GET', searchFor(q))).toMatchObject({ status: 422, body: { errors: [{ field: 'q' }] } });
  });

  test.concurrent("an endpoint's key finds only its own events, and none by a withheld field", async () => {
    const cw = installation();
    const root = clientOf(cw);
    const erp = await subscribe(cw, undefined, { withheld_fields: ['data.email'] });
    const data = { number: 'W-1', email: 'withheld@example.com' };
    const id = await root.logged({ type: erp.type, data });
    await root.logged({ type: 'order.unmatched', data });
    await indexed(cw);
    const key = await root.as({ role: 'viewer', endpoint_id: erp.id });
    expect((await root.get(searchFor(data.email))).data).toHaveLength(2);
    expect((await key.get(searchFor('w-1'))).data).toMatchObject([{ id, order_number: 'W-1' }]);
    expect((await key.get(searchFor(data.email))).data).toEqual([]);
    expect((await cw.api('GET', '/v1/events?endpoint_id=ep_other', undefined, key.token)).status).toBe(422);
  });

  test.concurrent('an erased event is not found, and its terms leave the index', async () => {
    const cw = installation();
    const root = clientOf(cw);
    await root.post('/v1/stores', { id: 'unindexed' });
    const order = (id: string, email: string) =>
      root.logged({ type: 'order.placed', store_id: 'unindexed', data: { object: { id, customer: { email } } } });
    const [gone, kept] = [await order('gone-1', 'leaves@example.com'), await order('kept-1', 'stays@example.com')];
    const holds = async (email: string) => {
      let count = 0;
      const only = new Set([hashOf('personal', email)]);
      for (const page of await cw.sql('SELECT * FROM search_pages')) readPage(page, 1, () => count++, only);
      return count;
    };
    await indexed(cw);
    expect(await holds('leaves@example.com')).toBe(1);
    await root.finished(await root.post('/v1/erasures', { store_id: 'unindexed', email: 'leaves@example.com' }));
    expect((await root.get(searchFor('leaves@example.com'))).data).toEqual([]);
    await eventually(async () => expect(await holds('leaves@example.com')).toBe(0));
    expect(idsOf((await root.get(searchFor('stays@example.com'))).data)).toEqual([kept]);
    expect(idsOf((await root.get(searchFor('GONE-1'))).data)).toEqual([gone]);
  });

  test.concurrent(
    'filters and text give the same events through the index as they describe, page by page',
    async () => {
      const cw = installation();
      const root = clientOf(cw);
      const stores = ['mixed-a', 'mixed-b', 'mixed-c'];
      for (const id of stores) await root.post('/v1/stores', { id });
      const erp = await subscribe(cw, () => 400, { event_types: ['*.seldom'], store_ids: stores.slice(0, 2) });
      const events = range(1500).map((n) => ({
        type: `${n % 2 ? 'order' : 'parcel'}.${n % 23 ? 'often' : 'seldom'}`,
        store_id: stores[n % 3],
        data: { number: `M${n}`, sku: `MIXED-${n % 5}` },
      }));
      const ids: string[] = [];
      for (const from of [0, 500, 1000]) ids.push(...(await cw.publish(events.slice(from, from + 500))).body.ids);
      const logged = await eventually(async () => {
        const rows = await cw.sql('SELECT id FROM events WHERE store_id = ANY($1) ORDER BY seq', [stores]);
        expect(rows).toHaveLength(events.length);
        return rows.map(({ id }) => ({ id, ...events[ids.indexOf(id)] }));
      });
      type Test = (event: (typeof events)[number]) => boolean;
      const isMatched: Test = ({ type, store_id }) => type.endsWith('.seldom') && store_id !== 'mixed-c';
      const expectListed = async (client: typeof root, query: string, test: Test) => {
        const expected = idsOf(logged.filter(test));
        expect([query, idsOf(await client.all(`/v1/events?${query}`))]).toEqual([query, expected]);
        expect([query, idsOf(await client.all(`/v1/events?${query}&order=desc`))]).toEqual([query, expected.reverse()]);
      };
      await expectListed(root, 'q=mixed-1&limit=130', ({ data }) => data.sku === 'MIXED-1');
      await indexed(cw);
      await expectListed(root, 'type=*.seldom&limit=25', ({ type }) => type.endsWith('.seldom'));
      await expectListed(root, `endpoint_id=${erp.id}&limit=20`, isMatched);
      await expectListed(await root.as({ role: 'viewer', endpoint_id: erp.id }), 'limit=20', isMatched);
      await expectListed(root, `endpoint_id=${erp.id}&store_id=mixed-c`, () => false);
      await expectListed(root, 'source_id=src_none', () => false);
      await expectListed(
        await root.as({ role: 'viewer', store_ids: stores.slice(1) }),
        'q=Mixed-2&type=parcel.*&limit=70',
        ({ type, store_id, data }) => data.sku === 'MIXED-2' && type.startsWith('parcel.') && store_id !== 'mixed-a',
      );

      await erp.logged({ failed: logged.filter(isMatched).length });
      const deliveriesBy: [string, Test][] = [
        ['type=*.seldom', isMatched],
        ['type=*.seldom&status=failed', isMatched],
        ['type=parcel.seldom', (event) => isMatched(event) && event.type === 'parcel.seldom'],
        ['store_id=mixed-b', (event) => isMatched(event) && event.store_id === 'mixed-b'],
        ['type=order.often', () => false],
      ];
      for (const [query, test] of deliveriesBy) {
        const deliveries = await root.all(`/v1/deliveries?endpoint_id=${erp.id}&limit=15&${query}`);
        expect([query, deliveries.map(({ event_id, order_number }) => [event_id, order_number]).reverse()]).toEqual([
          query,
          logged.filter(test).map(({ id, type, data }) => [id, type.startsWith('order.') ? data.number : undefined]),
        ]);
        const { count } = await root.get(`/v1/deliveries/count?endpoint_id=${erp.id}&since=-1h&${query}`);
        expect([query, count]).toEqual([query, deliveries.length]);
      }

      await expectSpansOfTime(cw, `/v1/deliveries?endpoint_id=${erp.id}&type=*.seldom`, stores);

      const selection = { endpoint_id: erp.id, type: '*.seldom', store_id: 'mixed-b', since: '-1h' };
      const selected = idsOf(logged.filter((event) => isMatched(event) && event.store_id === 'mixed-b'));
      // An event in the place of another is not in the index, so only a scan of the log could find its delivery.
      await cw.sql(
        `WITH event AS (
           INSERT INTO events SELECT (jsonb_populate_record(e, $3::jsonb || jsonb_build_object('seq', (SELECT seq FROM events WHERE id = $2)))).*
           FROM events e WHERE id = $1)
         INSERT INTO deliveries SELECT (jsonb_populate_record(d, $3)).* FROM deliveries d WHERE event_id = $1 AND endpoint_id = $4`,
        [selected[0], ids[1], { id: UNINDEXED_ID, event_id: UNINDEXED_ID, listed: false }, erp.id],
      );
      const counted = await root.get(`/v1/deliveries/count?${new URLSearchParams(selection)}`);
      const job = await root.post('/v1/deliveries/discard', { ...selection, per_second: 20 });
      expect(await root.finished(job)).toMatchObject({ total: counted.count, processed: selected.length });
      const cancelled = await root.all(`/v1/deliveries?endpoint_id=${erp.id}&status=cancelled`);
      expect([counted.count, cancelled.map(({ event_id }) => event_id).sort()]).toEqual([
        selected.length,
        selected.sort(),
      ]);
    },
  );
}
