import { erasedDigest } from '#contracts';
import { dataOf, range, subscribe } from '../flows/subscribe.js';
import { tablesWith } from '../privacy/crawl.js';
import { eventually, kcat, type Installation } from '../rig/index.js';
import { newSource } from '../shops/harness.js';
import { shopifyOrder } from '../shops/shopify-order.js';
import { clientOf } from './client.js';
import { indexed } from './search.js';

/** What an erasure remembers, and how it finds what to erase. */
export function returning(installation: () => Installation): void {
  test.concurrent('erased data comes back by no publisher and no shop topic, and a new order flows', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const [store_id, email] = ['returned', 'zqxr@example.com'];
    await root.post('/v1/stores', { id: store_id });
    const shop = await newSource(cw, 'shopify', store_id);
    const erp = await subscribe(cw, undefined, { event_types: ['*'], store_ids: [store_id] });
    const event = (type, object, more = {}) => ({ type, store_id, data: { object }, ...more });
    const customer = { id: 71, email, name: 'Zqxr' };
    const events = [
      event('order.taken', { id: 701, customer }, { idempotency_key: 'first' }),
      event('shipment.created', { id: 'S7', order_id: 701, to: 'Zqxr' }),
      event('order.taken', { id: 702, customer: { id: 72 }, note: `For ${email}` }),
      event('customer.changed', customer),
      event('newsletter.joined', { name: 'Zqxr' }, { entity_id: email }),
    ];
    const checkout = { id: 7001, customer, created_at: '2026-01-01T10:00:00Z' };
    await erp.publishAll(events);
    await shop.send(checkout, 'checkouts/create');
    await erp.logged({ delivered: 6 });
    await root.finished(await root.post('/v1/erasures', { store_id, email }));
    erp.requests.length = 0;
    const erasedAt = Date.now();

    // The first is a conflict, since its key has been used with other data.
    await erp.publishAll([event('order.taken', { id: 701, customer, again: true }, { idempotency_key: 'first' })]);
    const ids = await erp.publishAll(events.map((one) => ({ ...one, idempotency_key: undefined })));
    await shop.send({ ...checkout, step: 2 }, 'checkouts/update');
    await shop.send({ id: 7002, order_id: 701, receipt: 'Zqxr' }, 'order_transactions/create');
    await kcat.produce(cw.brokers, cw.topic('inbox'), [JSON.stringify({ ...events[0], created_at: 'Zqxr' })]);
    await erp.logged({ delivered: 10 });
    expect(erp.requests.map(dataOf).sort((a, b) => a.object.id.toString().localeCompare(b.object.id))).toEqual([
      { object: { id: '7002' }, erased: true },
      { object: { id: '701' }, erased: true },
      { object: { id: 702, customer: { id: 72 }, note: '*'.repeat(20) } },
      { object: { id: 'S7' }, erased: true },
    ]);
    await eventually(async () => {
      expect(await root.get(`/v1/events/${ids[3]}`)).toMatchObject({ erased_at: expect.any(String) });
      expect((await root.get(`/v1/events?store_id=${store_id}`)).data).toHaveLength(13);
      expect(await cw.sql(`SELECT FROM rejected WHERE reason = 'Erased' AND code = 'invalid_field'`)).not.toEqual([]);
    });
    expect(await tablesWith(cw, 'zqxr')).toEqual([]);

    // Teams that read the topics get none of it either, and the first copy of an event is still known by its repeat.
    await erp.publishAll([events[0]]);
    const topics = ['order', 'customer', 'other'].map((kind) => kcat.consume(cw.brokers, cw.topic(`events.${kind}`)));
    const records = (await Promise.all(topics)).flat().filter(({ key }) => key?.startsWith(`${store_id}/`));
    const later = records.filter(({ timestamp }) => timestamp >= erasedAt);
    expect(later.map(({ headers }) => headers['cartwire-erased']).sort()).toEqual([
      'blanked',
      ...Array(5).fill('emptied'),
      ...Array(3).fill('suppressed'),
    ]);
    expect(JSON.stringify(later)).not.toMatch(/zqxr/i);
    const signUps = records.filter(({ value }) => value!.includes('newsletter.joined'));
    expect(signUps[1]!.partition).toBe(signUps[0]!.partition);

    // As if an ingest that did not know of the erasure yet had accepted it.
    const { key, value, headers, partition } = records.find(({ value }) => value!.includes('{"id":701,'))!;
    const stale = { key: key!, partition, headers: { traceparent: headers.traceparent!, 'cartwire-screened': '1' } };
    await kcat.produce(
      cw.brokers,
      cw.topic('events.order'),
      [value!.replace(/evt_\w+/, `evt_${'7'.repeat(24)}`)],
      stale,
    );
    await erp.arrived(5);
    expect(dataOf(erp.requests[4])).toEqual({ object: { id: '701' }, erased: true });

    const anew = [event('order.taken', { id: 703, customer }), event('shipment.created', { order_id: 703, email })];
    await erp.publishAll(anew);
    await shop.send({ id: 7003, customer, created_at: new Date().toISOString() }, 'checkouts/create');
    await erp.arrived(8);
    expect(erp.requests.slice(5).map(({ body }) => body.includes(email))).toEqual([true, true, true]);
    expect(await cw.sql(`SELECT FROM rejected WHERE store_id = $1 AND code = 'conflict'`, [store_id])).toHaveLength(1);
  });

  test.concurrent("a publisher's order flows although a source's erased order had its id", async () => {
    const cw = installation();
    const root = clientOf(cw);
    const store_id = 'namesakes';
    await root.post('/v1/stores', { id: store_id });
    await (await newSource(cw, 'shopify', store_id)).send(shopifyOrder('5601'), 'orders/create');
    const { email } = await eventually(
      async () => (await root.get(`/v1/events?store_id=${store_id}&type=order.placed`)).data[0].data.object.customer,
    );
    await root.finished(await root.post('/v1/erasures', { store_id, order_ids: ['5601'] }));
    const erp = await subscribe(cw, undefined, { store_ids: [store_id], ordering: 'entity' });
    const orders = [email, 'other@example.com'].map((address) => ({ object: { id: 5601, email: address } }));
    await erp.publishAll(orders.map((data) => ({ store_id, data })));
    await erp.arrived(2);
    expect(erp.requests.map(dataOf)).toEqual([{ object: { id: '5601' }, erased: true }, orders[1]]);
  });

  test.concurrent(
    'no guess can be tested against a digest, and an unkeyed one of an earlier version still holds',
    async () => {
      const cw = installation();
      const root = clientOf(cw);
      const store_id = 'digested';
      await root.post('/v1/stores', { id: store_id });
      const erp = await subscribe(cw, undefined, { store_ids: [store_id] });
      const guesses = ['email/keyed@example.com', 'order/801'].map((key) => erasedDigest(store_id, key));
      await cw.sql('INSERT INTO erased_entities VALUES ($1, NULL, now())', [guesses[1]]);
      await root.finished(await root.post('/v1/erasures', { store_id, email: 'keyed@example.com' }));
      const guessed = `SELECT FROM erased_entities WHERE strpos(digest, $1) > 0 UNION SELECT FROM erasures WHERE strpos(id, $1) > 0`;
      for (const guess of guesses) await eventually(async () => expect(await cw.sql(guessed, [guess])).toEqual([]));
      await erp.publish({ store_id, data: { object: { id: 801, name: 'Old' } } });
      await erp.arrived(1);
      expect(dataOf(erp.requests[0])).toEqual({ object: { id: '801' }, erased: true });
    },
  );

  test.concurrent('an erasure reads only what the indexes lead to, and misses no spelling and no echo', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const [store_id, email] = ['led', 'zqxl@example.com'];
    await root.post('/v1/stores', { id: store_id });
    const answer = ({ body }, response) =>
      void response.end(body.includes('echo') ? 'Held for ZQXL%40example.com' : 'Ask desk@example.com');
    const erp = await subscribe(cw, answer, { store_ids: [store_id] });
    const event = (type, object) => ({ type, store_id, data: { object } });
    await erp.publishAll([
      event('shipment.delivered', { id: 'S9', signed_by: 'Zqxl' }),
      event('shipment.created', { id: 'S9', order: 'gid://shopify/Order/901' }),
      event('order.taken', { id: 901, customer: 91 }),
      ...range(300).map((n) => event('filler', { id: `F${n}`, email: `f${n}@example.com` })),
      event('customer.changed', { id: 91, email }),
      event('ticket.opened', { link: `https://desk.example/?from=${encodeURIComponent(email)}` }),
      event(erp.type, { id: 902, echo: true }),
      event(erp.type, { id: 903 }),
    ]);
    await erp.logged({ delivered: 2 });
    await eventually(async () =>
      expect(await cw.sql('SELECT FROM events WHERE store_id = $1', [store_id])).toHaveLength(307),
    );
    await indexed(cw);
    const preview = await root.post('/v1/erasures/preview', { store_id, email });
    expect(preview).toMatchObject({ counts: { events: 5, echoes: 1 }, next_cursor: null });
    expect(preview.checked).toBeLessThan(50);
    const job = await root.finished(await root.post('/v1/erasures', { store_id, email }));
    expect(job.processed).toBeLessThan(50);
    expect(await tablesWith(cw, 'zqxl')).toEqual([]);
  });
}
