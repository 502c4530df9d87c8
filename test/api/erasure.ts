import { firstRetryOf } from '../flows/first-send.js';
import { dataOf, range, subscribe } from '../flows/subscribe.js';
import { eventually, kcat, type Installation } from '../rig/index.js';
import { clientOf } from './client.js';

/** All that Postgres holds of events and their handling, as text. */
async function stored(cw: Installation): Promise<string> {
  const rows = await cw.sql(`
    SELECT encode(body, 'escape') || entity_id FROM events WHERE octet_length(body) < 9999
    UNION ALL SELECT encode(body, 'escape') FROM backlog UNION ALL SELECT encode(body, 'escape') FROM backlog_bodies
    UNION ALL SELECT encode(value, 'escape') || reason FROM rejected
    UNION ALL SELECT entity FROM entity_positions
    UNION ALL SELECT steps::text FROM deliveries UNION ALL SELECT jobs::text FROM jobs UNION ALL SELECT changes::text FROM changes`);
  return JSON.stringify(rows);
}

export function erasure(installation: () => Installation): void {
  test.concurrent('an erased customer is gone from Postgres and never sent again; others stay', async () => {
    const cw = installation();
    const root = clientOf(cw);
    for (const id of ['forgets', 'neighbour']) await root.post('/v1/stores', { id });
    const event_types = ['order.private', 'customer.private'];
    const echo = (status) => (request, response) => void response.writeHead(status).end(request.body);
    const delivered = await subscribe(cw, echo(200), { event_types, withheld_fields: ['data.extra'] });
    const held = await subscribe(cw, undefined, { event_types, status: 'paused', ordering: 'entity' });
    const failed = await subscribe(cw, echo(400), { event_types });
    const retried = await subscribe(cw, echo(500), { event_types, retry_schedule_seconds: [3600] });

    const event = (type, object, store_id = 'forgets') => ({
      type: `${type}.private`,
      store_id,
      data: { object, extra: 1 },
    });
    const hers = [
      event('customer', { id: 42, name: 'Hopper' }),
      event('order', { id: '1', customer: { id: '42', name: 'Hopper' } }),
      event('order', { id: '1', ship_to: 'Hopper' }),
      event('order', { id: '2', guest: 'Hopper', contact: 'Grace@Example.com' }),
    ];
    const others = [
      event('order', { id: '42', customer: { id: '43', name: 'Turing' } }),
      event('customer', { id: 42, name: 'Turing' }, 'neighbour'),
    ];
    await kcat.produce(cw.brokers, cw.topic('inbox'), [JSON.stringify({ ...hers[3], store_id: 'forgest' })]);
    await eventually(async () => expect((await root.get('/v1/rejected?store_id=forgest')).data).toHaveLength(1));
    const ids = await delivered.publishAll([...hers, ...others]);
    const [firstId] = ids;
    await Promise.all([
      delivered.logged({ delivered: 6 }),
      held.logged({ held: 6 }),
      failed.logged({ failed: 6 }),
      retried.logged({ retrying: 6 }),
    ]);
    expect(await stored(cw)).toContain('Hopper');
    const retries = await Promise.all(ids.map((eventId) => firstRetryOf(cw, retried.id, eventId)));

    const job = await root.post('/v1/erasures', { store_id: 'forgets', customer_id: 42, email: 'grace@example.com' });
    await cw.api('POST', `/v1/jobs/${job.id}/cancel`);
    expect(await root.finished(job)).toMatchObject({ status: 'done', affected: 5 });
    expect(await stored(cw)).not.toMatch(/Hopper|grace@/i);
    expect(await root.get(`/v1/events/${firstId}`)).toMatchObject({
      erased_at: expect.any(String),
      body: expect.stringMatching(/"data":\{\}\}$/),
    });

    const { id } = await delivered.settled(firstId, 'delivered');
    expect((await cw.api('POST', `/v1/deliveries/${id}/replay`)).status).toBe(409);
    expect(
      await root.finished(await root.post(`/v1/endpoints/${failed.id}/replay`, { status: 'failed,cancelled' })),
    ).toMatchObject({ affected: 2 });
    await held.change({ status: 'active' });
    // Hers come due first, so they have been decided once the others have failed.
    for (const retry of retries) await retry.repeat();
    await Promise.all([
      held.logged({ cancelled: 4, delivered: 2 }),
      retried.logged({ cancelled: 4, failed: 2 }),
      failed.arrived(8),
    ]);
    const later = [...held.requests, ...failed.requests.slice(6), ...retried.requests.slice(6)];
    expect(later.map((request) => JSON.stringify(dataOf(request)).includes('Turing'))).toEqual(Array(6).fill(true));
  });

  test.concurrent('an address that is the id of an ordered entity is erased too', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const erp = await subscribe(cw, undefined, { ordering: 'entity' });
    await erp.settled(await erp.publish({ entity_id: 'lise@example.com' }), 'delivered');
    await root.finished(await root.post('/v1/erasures', { store_id: 'default', email: 'lise@example.com' }));
    await eventually(async () =>
      expect(await cw.sql('SELECT FROM backlog WHERE endpoint_id = $1', [erp.id])).toEqual([]),
    );
    expect(await stored(cw)).not.toContain('lise@');
  });

  test.concurrent('a preview shows what will go and changes nothing, and the erasure takes just that', async () => {
    const cw = installation();
    const root = clientOf(cw);
    await root.post('/v1/stores', { id: 'previewed' });
    const options = { store_ids: ['previewed'], event_types: ['order.previewed'] };
    const held = await subscribe(cw, undefined, { ...options, status: 'paused' });
    const order = (id, customer, more = {}) => ({
      type: 'order.previewed',
      store_id: 'previewed',
      data: { object: { id, number: `#100${id}`, customer, ...more } },
    });
    // Her first orders lie more than a page before the event that ties her address to them.
    await held.publishAll([order(1, { id: null, email: 'maiden@example.com' })]);
    await held.logged({ held: 1 });
    await held.publishAll(range(510).map((n) => ({ type: 'filler', store_id: 'previewed', data: { n } })));
    const recipient = { name: 'Bríd', email: 'brien@example.com' };
    const ids = await held.publishAll([
      order(2, { id: 7, email: 'maiden@example.com' }),
      order(3, { id: 7, email: 'brien@example.com' }),
      order(4, { id: 8, email: "o'brien@example.com" }),
      order(5, { id: 9, email: 'zoë@example.com' }, { recipient, note: 'For Brien@example.com' }),
    ]);
    await held.logged({ held: 5 });

    const request = { store_id: 'previewed', email: 'brien@example.com' };
    expect(await root.post('/v1/erasures/preview', request)).toMatchObject({
      customers: [{ store_id: 'previewed', id: '7' }],
      other_emails: ['maiden@example.com'],
      orders: expect.arrayContaining([{ store_id: 'previewed', id: '1', number: '1001' }]),
      counts: { orders: 3, events: 3, unsent_deliveries: 3, mentions: 1, rejected: 0 },
    });
    const narrowed = await root.post('/v1/erasures/preview', { ...request, linked: ['7'] });
    expect(narrowed).toMatchObject({ other_emails: [], counts: { events: 2 } });
    expect((await cw.api('POST', '/v1/erasures/preview', { ...request, cursor: 'made up' })).status).toBe(422);
    const erase = ['erase', '--store', 'previewed', '--email', 'brien@example.com'];
    expect((await cw.cli(erase)).stdout).toMatch(/Other addresses +maiden@example.com[^]*Events to empty +3\n/);
    await held.logged({ held: 5 });

    expect(await cw.cli([...erase, '--yes'])).toMatchObject({ code: 0, stdout: 'Erased from 4 records.\n' });
    await held.change({ status: 'active' });
    await held.logged({ cancelled: 3, delivered: 2 });
    const gift = order(
      5,
      { id: 9, email: 'zoë@example.com' },
      {
        recipient: { name: '*'.repeat(5), email: '*'.repeat(17) },
        note: '*'.repeat(21),
      },
    ).data;
    expect((await root.get(`/v1/events/${ids[3]}`)).data).toEqual(gift);
    const sent = held.requests.map(dataOf).sort((a, b) => a.object.id - b.object.id);
    expect(sent).toEqual([order(4, { id: 8, email: "o'brien@example.com" }).data, gift]);
  });

  test.concurrent('two erasures at once each blank their own customer in a gift order', async () => {
    const root = clientOf(installation());
    const store_id = 'gifted';
    await root.post('/v1/stores', { id: store_id });
    const gift = (written: (text: string) => string) => ({
      id: 3,
      customer: { id: 9, email: 'bo@example.com', name: "Bo O'Neill" },
      referrer: { customer_id: 7, first_name: written('Zoë') },
      recipients: [
        { email: written('zoe@example.com'), name: written("Zoë O'Neill") },
        { email: written('al@example.com'), name: written("O'Neill") },
      ],
      note: written('For ZOE O’NEILL'),
    });
    await root.logged({ type: 'customer.gifted', store_id, data: { object: { id: 7, email: 'zoe@example.com' } } });
    const id = await root.logged({ type: 'order.gifted', store_id, data: { object: gift((text) => text) } });
    const erase = async (email: string) => root.finished(await root.post('/v1/erasures', { store_id, email }));
    await Promise.all(['zoe@example.com', 'al@example.com'].map(erase));
    expect((await root.get(`/v1/events/${id}`)).data.object).toEqual(
      gift((text) => '*'.repeat(Buffer.byteLength(text))),
    );
  });

  test.concurrent("a store reads the answer to a batch only if all of the batch was the store's", async () => {
    const cw = installation();
    const root = clientOf(cw);
    const store_ids = ['batched-a', 'batched-b'];
    for (const id of store_ids) await root.post('/v1/stores', { id });
    const echo = (request, response) => void response.end(request.body);
    const erp = await subscribe(cw, echo, { store_ids, batch: { max_events: 2, max_wait_ms: 10_000 } });
    const batchOf = async (...stores) => {
      const [id] = await erp.publishAll(stores.map((store_id) => ({ store_id })));
      return (await erp.settled(id, 'delivered')).id;
    };
    const [own, shared] = [await batchOf('batched-a', 'batched-a'), await batchOf(...store_ids)];
    await erp.change({ store_ids: ['batched-a'] });
    const portal = clientOf(cw, (await root.post('/v1/stores/batched-a/portal-links')).token);
    const answer = async (client, id) => (await client.get(`/v1/deliveries/${id}`)).attempts[0].response;
    expect(await answer(portal, own)).toContain('batched-a');
    expect(await answer(portal, shared)).toBeNull();
    expect(await answer(await root.as({ role: 'operator', store_ids }), shared)).toContain('batched-b');
  });

  test.concurrent('a held copy that reaches the backlog after the erasure is removed', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const erp = await subscribe(cw, undefined, { status: 'paused' });
    await erp.publish({ data: { email: 'hedy@example.com' } });
    await erp.logged({ held: 1 });
    const held = () => cw.sql('SELECT to_json(b) AS row FROM backlog b WHERE endpoint_id = $1', [erp.id]);
    const row = await eventually(async () => (await held())[0].row);
    await root.finished(await root.post('/v1/erasures', { store_id: 'default', email: 'hedy@example.com' }));
    expect(await held()).toEqual([]);
    // As when the held topic is read again after a crash.
    await cw.sql('INSERT INTO backlog OVERRIDING SYSTEM VALUE SELECT * FROM json_populate_record(null::backlog, $1)', [
      row,
    ]);
    await eventually(async () => expect(await held()).toEqual([]));
  });

  test.concurrent('an answer that arrives after the erasure is erased too, and its retry is stopped', async () => {
    const cw = installation();
    const root = clientOf(cw);
    let answer;
    const slow = await subscribe(
      cw,
      (_, response) => void (answer = () => response.writeHead(500).end('Who is Noether?')),
      { retry_schedule_seconds: [600], timeout_ms: 30_000 },
    );
    const id = await root.logged({ type: slow.type, data: { email: 'emmy@example.com' } });
    await slow.arrived(1);
    await root.finished(await root.post('/v1/erasures', { store_id: 'default', email: 'emmy@example.com' }));
    answer();
    await eventually(async () => {
      expect(await slow.deliveries(`event_id=${id}`)).toMatchObject([
        { status: 'cancelled', reason: 'erased', attempt_count: 1 },
      ]);
      expect(await stored(cw)).not.toMatch(/Noether|emmy@/);
    });
  });
}
