// Markers are planted in every personal field of the recorded shops, of Shopify's webhooks and of events made up
// from a seed. No route may show one to a viewer, to another store, or to anybody after an erasure.
import { clientOf, idsOf } from '../api/client.js';
import { stage } from '../flows/stage.js';
import { closeReceivers, range, subscribe } from '../flows/subscribe.js';
import { eventually, install, kcat } from '../rig/index.js';
import { readRecordings } from '../shop-day/recording.js';
import { newSource } from '../shops/harness.js';
import { movedToNow } from '../shops/recorded-shop.js';
import { replay } from '../shops/replay.js';
import { customerWebhook, orderWebhook } from '../shops/shopify/webhooks.js';
import { addressesIn, crawl, finds, tablesWith } from './crawl.js';
import { ANY_MARKER, ECHOES, GONE, KEPT, ownFields, planter, seeded } from './markers.js';

const SEED = Number(process.env.CARTWIRE_TEST_SEED ?? 1);
const random = seeded(SEED);
const { plant, inRecording, emails } = planter(random);
const [HER, HIM] = [`${GONE}.now@example.com`, `${KEPT}.now@example.com`];
const ERASED = new RegExp(GONE, 'i');

let cw, audit, pipeline, root, shopify, paused, addresses;
let days = [];

const echo = (status: number) => (request, response) =>
  void response.writeHead(status).end(random.pick(ECHOES)(request.body.toString()));

/** One customer's events, of which only the first has the address that an erasure is given. */
function eventsOf(mark: string, customerId: number, email: string) {
  const orderId = (place: number) => customerId * 10 + place;
  const earlier = `${mark}.earlier@example.com`;
  return [
    ['customer.updated', { id: customerId, email }],
    ['customer.address_created', { id: customerId + 1, customer_id: customerId }],
    ['order.placed', { id: orderId(1), customer: { id: customerId, email: earlier } }],
    ['order.placed', { id: orderId(2), customer: { id: null, email: earlier } }],
    ['order.paid', { id: orderId(3), customer_id: customerId }],
    ['shipment.created', { id: `S${customerId}`, order_id: orderId(2) }],
  ].map(([type, object]) => ({
    type,
    store_id: 'home',
    data: { object: { ...ownFields(random, mark), ...(object as object) } },
  }));
}

/** Magento's documents were recorded for a few orders at a time, and a sync asks for those of all. */
const gist = (request: string) => request.replace(/(\/(invoices|shipments|creditmemos)) .*/, '$1');

/** Reads a recorded shop's orders and customers as they were at the end of its day. */
async function sync(day): Promise<void> {
  day.shop.step = Infinity;
  const path = `/v1/sources/${day.id}/syncs`;
  const { id } = await root.post(path, { since: '2020-01-01', kinds: ['order', 'customer'] });
  await eventually(async () => expect(await root.get(`${path}/${id}`)).not.toMatchObject({ status: 'running' }));
  expect(await root.get(`${path}/${id}`)).toMatchObject({ status: 'done', error: null });
}

const settled = () =>
  eventually(async () => {
    const open = await cw.sql(
      `SELECT FROM events e, unnest(endpoint_ids) p(id) WHERE p.id <> $1 AND NOT EXISTS (
         SELECT FROM deliveries WHERE (event_id, endpoint_id) = (e.id, p.id) AND status IN ('delivered', 'failed', 'cancelled'))`,
      [paused.id],
    );
    expect(open).toEqual([]);
  });

beforeAll(async () => {
  cw = await install();
  [audit, pipeline] = await Promise.all([cw.serve(['audit']), cw.serve(['api', 'ingest', 'fanout', 'delivery'])]);
  root = clientOf(cw);
  for (const id of ['home', 'neighbour']) await root.post('/v1/stores', { id });
  const everything = { event_types: ['order.*', 'customer.*', 'shipment.*'] };
  await subscribe(cw, echo(400), { ...everything, platform_object: true, withheld_fields: ['data.object.test'] });
  await subscribe(cw, undefined, {
    ...everything,
    filter: `int(data.object.customer.email) > 0 || data.object.email == "${HIM}"`,
    store_ids: ['home'],
  });
  paused = await subscribe(cw, undefined, { ...everything, status: 'paused', store_ids: ['home'] });
  const batching = await subscribe(cw, echo(200), {
    ...everything,
    store_ids: ['home', 'neighbour'],
    batch: { max_wait_ms: 300 },
  });

  // The first template poses as an envelope, with personal data under harmless names.
  const posing = `{"id":"{{ id }}","type":"order.placed","store_id":"{{ data }}","data":{"object":{"number":"{{ data.object.customer.email }}"}}}`;
  const templated = await Promise.all(
    [{ body: posing }, { content_type: 'application/x-www-form-urlencoded', body: 'a={{ data }}' }].map((template) =>
      subscribe(cw, undefined, { event_types: ['order.placed'], template, store_ids: ['home'] }),
    ),
  );
  const batchingCsv = await subscribe(cw, echo(200), {
    event_types: ['order.placed'],
    store_ids: ['home', 'neighbour'],
    batch: { max_wait_ms: 300 },
    template: { content_type: 'text/csv', body: '{{ data | upcase }}' },
  });

  days = await Promise.all(readRecordings().map((one) => replay(cw, inRecording(movedToNow(one)), { gist })));
  shopify = await newSource(cw, 'shopify', 'home');
  const hers = eventsOf(GONE, 20, HER);
  const neighbours = range(2).map((id) => ({ type: 'order.placed', store_id: 'neighbour', data: { object: { id } } }));
  await Promise.all([
    ...days.map((day) => sync(day).then(day.delivered)),
    cw.publish([neighbours[0], ...hers, ...eventsOf(KEPT, 21, HIM), neighbours[1]]),
    shopify.send(plant(JSON.stringify(customerWebhook(5))), 'customers/create'),
    shopify.send(plant(JSON.stringify(orderWebhook(1))), 'orders/create'),
    shopify.send(plant(JSON.stringify(orderWebhook(2, { total_price: `Z${GONE.slice(1)}` }))), 'orders/create'),
    kcat.produce(cw.brokers, cw.topic('inbox'), [
      JSON.stringify({ ...hers[2], store_id: 'hoem' }),
      JSON.stringify({ ...hers[4], created_at: `${GONE} street` }),
      `{"email":"${HER}","name": ${GONE}`,
    ]),
  ]);
  await eventually(async () => expect((await root.get('/v1/rejected')).data).toHaveLength(4));
  await eventually(async () => expect((await shopify.show()).activity.rejected.last_reason).toMatch(ERASED));
  await settled();
  const batches = [];
  for (const endpoint of [batching, batchingCsv]) {
    await endpoint.change({ store_ids: ['neighbour'] });
    batches.push(...(await endpoint.deliveries('store_id=neighbour')));
  }
  const rendered = await Promise.all(templated.map((endpoint) => endpoint.deliveries()));
  addresses = [
    ...(await addressesIn(cw, random)),
    ...[...batches, ...rendered.flat()].map(({ id }) => `/v1/deliveries/${id}`),
    '/v1/events?payload=latest&type=order.placed&limit=5',
  ];
});

afterAll(() => Promise.all([cw.stop(), closeReceivers(), ...days.map((day) => day.close())]));

const seenByAdmin = stage(async () => {
  const found = finds(await crawl(cw, cw.token, addresses), ANY_MARKER);
  const routes = new Set(found.map((find) => find.split(':')[0].replace(/\/[a-z]+_[0-9a-f]+/, '/{id}')));
  for (const resource of ['events', 'endpoints', 'rejected', 'sources'])
    expect([...routes]).toEqual(expect.arrayContaining([`/v1/${resource}`, `/v1/${resource}/{id}`]));
  expect(routes).toContain('/v1/deliveries/{id}');
  expect(found.filter((find) => find.includes('%22'))).not.toEqual([]);
});
test('the admin finds markers wherever they were planted', seenByAdmin);

const hiddenFromViewer = stage(async () => {
  const viewer = await root.as({ role: 'viewer' });
  expect(finds(await crawl(cw, viewer.token, addresses), ANY_MARKER)).toEqual([]);
  expect((await cw.api('GET', `/v1/deliveries?entity_id=${HER}`, undefined, viewer.token)).status).toBe(403);
  const outlines = async (client) =>
    (await client.all('/v1/events?type=order.placed&limit=200')).flatMap(({ data: { object } }) =>
      object.lines ? [[object.id, object.number, object.total, object.status, object.lines.map(({ sku }) => sku)]] : [],
    );
  const orders = await outlines(root);
  expect(orders.length).toBeGreaterThan(10);
  expect(await outlines(viewer)).toEqual(orders);
});
test(`a viewer finds none, and can still tell orders apart (seed ${SEED})`, hiddenFromViewer);

const searched = stage(async () => {
  for (const { id: source } of days) {
    const events = await root.all(`/v1/events?source_id=${source}&type=order.*&limit=200`);
    const { id, entity_id, data } = events.findLast(
      ({ data: { object } }) => object.customer?.last_name && object.lines[0]?.sku,
    );
    const { number, customer, lines } = data.object;
    for (const q of [`#${number}`, customer.email.toUpperCase(), customer.last_name, lines[0].sku])
      expect(idsOf(await root.all(`/v1/events?source_id=${source}&q=${encodeURIComponent(q)}`))).toContain(id);
    const own = events.filter((event) => event.entity_id === entity_id);
    expect(idsOf(await root.all(`/v1/events/${id}/story?limit=200`)).reverse()).toEqual(idsOf(own));
  }
});
test("each recorded shop's order is found by its number, email, surname and SKU, and has its story", searched);

const hiddenFromNeighbour = stage(async () => {
  const admin = await root.as({ role: 'admin', store_ids: ['neighbour'] });
  const portal = await root.post('/v1/stores/neighbour/portal-links');
  for (const { token } of [admin, portal]) expect(finds(await crawl(cw, token, addresses), ANY_MARKER)).toEqual([]);
  const { counts, ...person } = await admin.post('/v1/erasures/preview', { email: HER });
  expect([counts.events, counts.rejected, JSON.stringify(person)]).toEqual([
    0,
    0,
    expect.not.stringMatching(ANY_MARKER),
  ]);
});
test(`another store finds none, not even in the answers to batches that it shared (seed ${SEED})`, hiddenFromNeighbour);

async function expectErased(): Promise<void> {
  expect(finds(await crawl(cw, cw.token, addresses), ERASED)).toEqual([]);
  expect(await tablesWith(cw, GONE)).toEqual([]);
  const { data } = await root.get('/v1/events?store_id=home&limit=200');
  expect(data.filter((event) => JSON.stringify(event).includes(KEPT))).toHaveLength(6);
}

const erased = stage(async () => {
  // These need the markers in place. A failure of theirs is reported by their own test.
  for (const reading of [seenByAdmin, hiddenFromViewer, searched, hiddenFromNeighbour])
    await reading().catch(() => undefined);
  // An order that staff took by phone has neither an address nor a customer.
  const unnamed = await cw.sql(
    `SELECT store_id, array_agg(DISTINCT entity_id) AS order_ids FROM events
     WHERE position('"customer":{"id":null,"email":null'::bytea IN body) > 0 GROUP BY 1`,
  );
  const requests = [...[HER, ...emails].map((email) => ({ email })), ...unnamed];
  const jobs = await Promise.all(requests.map((request) => root.post('/v1/erasures', request)));
  for (const job of jobs) await root.finished(job);
});

test(`after an erasure nobody finds one, and none is sent or comes back (seed ${SEED})`, async () => {
  await erased();
  const later = await subscribe(cw, undefined, { event_types: ['*'], payload: 'latest', platform_object: true });

  await paused.change({ status: 'active' });
  await root.finished(
    await root.post('/v1/deliveries/replay', { status: 'failed,cancelled,delivered', endpoint_id: paused.id }),
  );
  expect(await root.post('/v1/rejected/resubmit', {})).toMatchObject({ total: 0 });
  // A source that has lost its stories tells every entity anew.
  await cw.sql('DELETE FROM stories WHERE source_id <> $1', [shopify.id]);
  await Promise.all(days.map(sync));
  const cancelled = orderWebhook(1, { updated_at: new Date().toISOString(), cancelled_at: new Date().toISOString() });
  await shopify.send(plant(JSON.stringify(cancelled)), 'orders/cancelled');
  await cw.publish(eventsOf(GONE, 20, HER));
  await shopify.send(plant(JSON.stringify({ id: 9, customer: customerWebhook(5) })), 'checkouts/update');
  const told = () => later.requests.map(({ body }) => JSON.parse(body)).find(({ type }) => type === 'order.cancelled');
  await eventually(() => expect(told().data).toMatchObject({ erased: true, object: { id: '1', total: '63.80' } }));
  await eventually(async () => expect((await root.get('/v1/events?type=checkouts.update')).data).toHaveLength(1));
  await eventually(() => expect(paused.requests.length).toBeGreaterThanOrEqual(6));
  await settled();

  expect([...paused.requests, ...later.requests].filter(({ body }) => ERASED.test(body))).toEqual([]);
  await expectErased();
});

test('a database from before the erasure tells no sync until it has caught up, and then brings nobody back', async () => {
  await erased();
  const later = await subscribe(cw, undefined, { event_types: ['*'] });
  await audit.stop();
  await cw.sql(`DELETE FROM erased_entities; DELETE FROM erasures; DELETE FROM stories;
    UPDATE consumer_offsets SET next_offset = 0 WHERE consumer_group IN ('audit', 'rejected')`);
  const syncing = sync(days[0]);
  await eventually(() => expect(pipeline.logs.join()).toContain('syncs wait until the log has caught up'));
  await cw.serve(['audit']);
  await syncing;
  await settled();
  expect(later.requests.filter(({ body }) => ERASED.test(body))).toEqual([]);
  await eventually(async () => expect(await tablesWith(cw, GONE)).toEqual([]));
});
