import { Webhook } from 'standardwebhooks';
import { endSequence, RUN_LENGTH, writePack } from '#contracts';
import { clientOf } from './api/client.js';
import { closeReceivers, dataOf, range, subscribe } from './flows/subscribe.js';
import { eventually, install, kcat } from './rig/index.js';

let cw, root, restartable;
const RESTARTABLE = ['api', 'delivery'];
beforeAll(async () => {
  cw = await install();
  root = clientOf(cw);
  [restartable] = await Promise.all([cw.serve(RESTARTABLE), cw.serve(['ingest', 'fanout', 'audit'])]);
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const idsIn = ({ requests }) => requests.map(({ headers }) => headers['webhook-id']);
const numbersIn = ({ requests }, entity?) =>
  requests.map(dataOf).flatMap(({ n, object }) => (entity === undefined || object.id === entity ? n : []));
const sorted = (numbers) => numbers.toSorted((a, b) => a - b);
const start = (endpoint, request = {}, client = root) => client.post(`/v1/endpoints/${endpoint.id}/backfill`, request);
const backfill = async (...args) => root.finished(await start(...args));

/** A store of its own, with a way to publish to it and to give it endpoints. */
async function shop(id) {
  await root.post('/v1/stores', { id, name: id });
  const event = (n, entity = n, type = 'order.placed') => ({ type, store_id: id, data: { n, object: { id: entity } } });
  return {
    id,
    event,
    publish: async (events) => (await cw.publish(events)).body.ids,
    endpoint: (options = {}, answer?) => subscribe(cw, answer, { store_ids: [id], event_types: ['*'], ...options }),
  };
}

test.concurrent(
  'a new endpoint gets the original events, by time and type, and no other endpoint gets any',
  async () => {
    const { event, publish, endpoint } = await shop('history');
    const old = await endpoint();
    const [early] = await publish([event(0)]);
    await old.logged({ delivered: 1 });
    const since = new Date();
    const ids = await publish([event(1), event(2, 2, 'order.paid'), event(3, 3, 'product.updated')]);
    await old.logged({ delivered: 4 });
    const until = new Date();
    // The log cannot have this one yet when the endpoint is made.
    const [late] = await publish([event(4)]);
    const [erp, crm] = await Promise.all([endpoint(), endpoint()]);
    const request = { since, until, type: 'order.*' };

    const counts = await Promise.all([request, {}].map((some) => backfill(erp, { ...some, dry_run: true })));
    expect(counts).toMatchObject([
      { affected: 2, purpose: { dry_run: true } },
      { affected: 5, total: 5 },
    ]);
    expect(await erp.deliveries()).toEqual([]);

    const [job, command] = await Promise.all([backfill(erp, request), cw.cli(['backfill', crm.id, '--since', '1h'])]);
    expect(job).toMatchObject({ kind: 'backfill', total: 2, processed: 2, affected: 2 });
    await erp.logged({ delivered: 2 });
    expect(idsIn(erp).sort()).toEqual(ids.slice(0, 2).sort());
    for (const { body, headers } of erp.requests) {
      new Webhook(erp.secret).verify(body, headers);
      expect(old.requests.map((request) => request.body)).toContainEqual(body);
    }
    const { timeline } = await erp.settled(ids[0], 'delivered');
    expect(timeline).toMatchObject([{ status: 'held', reason: 'backfill' }, { status: 'delivered' }]);

    expect(command).toMatchObject({ code: 0, stdout: '5 events queued to be sent.\n' });
    await crm.logged({ delivered: 5 });
    expect(idsIn(crm).sort()).toEqual([early, ...ids, late].sort());
    expect(old.requests).toHaveLength(5);
    const feed = await (await root.as({ role: 'viewer', endpoint_id: erp.id })).get('/v1/events');
    expect(feed.data).toHaveLength(2);
  },
);

test.concurrent("it follows the endpoint's stores, types, filter and version, and sends nothing erased", async () => {
  const [ours, theirs] = [await shop('ours'), await shop('theirs')];
  const { example } = await root.get('/v1/event-types/order.placed/versions/2');
  const person = {
    type: 'customer.created',
    store_id: ours.id,
    data: { n: 1, object: { id: 7, email: 'a@example.com' } },
  };
  const ids = await ours.publish([
    ours.event(1),
    { type: 'order.placed', store_id: ours.id, schema_version: 2, data: example },
    ours.event(-1),
    ours.event(2, 2, 'product.updated'),
    theirs.event(3),
    person,
  ]);
  await root.finished(await root.post('/v1/erasures', { store_id: ours.id, email: 'a@example.com' }));
  const erp = await ours.endpoint({
    event_types: ['order.*', '*.created'],
    filter: '!has(data.n) || data.n > 0',
    schema_versions: { 'order.placed': 1 },
  });
  const key = await root.as({ role: 'operator', store_ids: [ours.id] });
  const wide = await ours.endpoint({ store_ids: [ours.id, theirs.id] });
  expect((await cw.api('POST', `/v1/endpoints/${wide.id}/backfill`, {}, key.token)).status).toBe(404);

  const jobs = await Promise.all([backfill(erp, { store_id: theirs.id }, key), backfill(erp, {}, key)]);
  expect(jobs).toMatchObject([
    { total: 0, affected: 0 },
    { processed: 3, affected: 2 },
  ]);
  await erp.logged({ delivered: 2 });
  expect(idsIn(erp).sort()).toEqual(ids.slice(0, 2).sort());
  expect(erp.requests.map(({ body }) => JSON.parse(body).schema_version)).toEqual([1, 1]);
  expect(wide.requests).toEqual([]);
});

test.concurrent('an erasure ends a backfilled delivery that waits', async () => {
  const { id, publish, endpoint } = await shop('erasing');
  await publish([{ type: 'customer.created', store_id: id, data: { object: { id: 7, email: 'b@example.com' } } }]);
  const erp = await endpoint({ status: 'paused' });
  await backfill(erp);
  await root.finished(await root.post('/v1/erasures', { store_id: id, email: 'b@example.com' }));
  await erp.change({ status: 'active' });
  await erp.logged({ cancelled: 1 });
  expect(erp.requests).toEqual([]);
});

test.concurrent(
  'two at once and a third send each event once, and none that the endpoint has a delivery of',
  async () => {
    const { event, publish, endpoint } = await shop('twice');
    await publish(range(200).map((n) => event(n)));
    const erp = await endpoint({}, (request) => (dataOf(request).n === 201 ? 400 : 200));
    await publish([event(200), event(201)]);
    const [first, second] = await Promise.all([backfill(erp), backfill(erp)]);
    expect(first.affected + second.affected).toBe(200);
    expect(await backfill(erp)).toMatchObject({ total: 0, affected: 0 });
    await erp.logged({ delivered: 201, failed: 1 });
    expect(sorted(numbersIn(erp))).toEqual(range(202));
  },
);

test.concurrent("live events pass a slow endpoint's history", async () => {
  const { event, publish, endpoint } = await shop('slow');
  await publish(range(400).map((n) => event(n)));
  const erp = await endpoint({ rate_limit_per_second: 20 });
  const job = await start(erp);
  await eventually(() => expect(erp.requests.length).toBeGreaterThan(5));
  const [live] = await publish([event(400)]);
  await eventually(() => expect(idsIn(erp)).toContain(live));
  const { status, affected } = await root.post(`/v1/jobs/${job.id}/cancel`);
  expect(status).toBe('cancelled');
  expect(affected).toBeLessThan(400);
});

test.concurrent(
  "an ordered endpoint gets an entity's history before its live events, which alone wait for it",
  async () => {
    const { event, publish, endpoint } = await shop('ordered');
    await publish(range(60).map((n) => event(n, n % 3)));
    const erp = await endpoint({ ordering: 'entity', status: 'paused' });
    await publish([event(60, 0)]);
    await erp.logged({ held: 1 });
    const job = await start(erp, { per_second: 20 });
    await erp.change({ status: 'active' });
    await publish([event(61, 1), event(62, 0), event(63, 'new')]);
    await root.finished(job);
    await erp.logged({ delivered: 64 });
    const of = (entity) => range(60).filter((n) => n % 3 === entity);
    expect([0, 1, 2].map((entity) => numbersIn(erp, entity))).toEqual([[...of(0), 60, 62], [...of(1), 61], of(2)]);
    expect(numbersIn(erp).indexOf(63)).toBeLessThan(numbersIn(erp).indexOf(59));
  },
);

test.concurrent('an ordered endpoint gets two backfills that run at once in one order', async () => {
  const { event, publish, endpoint } = await shop('merged');
  await publish(range(12).map((n) => event(n, n % 3, n % 2 ? 'order.paid' : 'order.placed')));
  const erp = await endpoint({ ordering: 'entity' });
  const jobs = [await start(erp, { type: 'order.placed', per_second: 4 }), await start(erp, { type: 'order.paid' })];
  expect(await Promise.all(jobs.map(root.finished))).toMatchObject(Array(2).fill({ affected: 6, overtaken: 0 }));
  await erp.arrived(12);
  for (const entity of range(3)) expect(numbersIn(erp, entity)).toEqual(range(4).map((n) => 3 * n + entity));
});

test.concurrent('an ordered endpoint gets what a later event has overtaken only when that is asked for', async () => {
  const { event, publish, endpoint } = await shop('overtaken');
  await publish([event(0, 'a'), event(1, 'b'), event(2, 'a', 'product.updated')]);
  const erp = await endpoint({ ordering: 'entity' });
  await publish([event(3, 'a', 'order.shipped')]);
  await erp.arrived(1);
  expect(await backfill(erp)).toMatchObject({ affected: 2, overtaken: 1 });
  await erp.logged({ delivered: 3 });
  expect(await backfill(erp, { include_overtaken: true })).toMatchObject({ affected: 1, overtaken: 1 });
  await erp.logged({ delivered: 4 });
  expect(numbersIn(erp).at(-1)).toBe(0);
});

test.concurrent('an ordered endpoint gets its live events once the backfill is cancelled', async () => {
  const { event, publish, endpoint } = await shop('cancelled');
  await publish(range(100).map((n) => event(n, 'a')));
  const erp = await endpoint({ ordering: 'entity' });
  const job = await start(erp, { per_second: 2 });
  const [live] = await publish([event(100, 'a')]);
  await eventually(() => expect(erp.requests).not.toEqual([]));
  await root.post(`/v1/jobs/${job.id}/cancel`);
  await eventually(() => expect(idsIn(erp)).toContain(live));
  expect(numbersIn(erp)).toEqual([...range(erp.requests.length - 1), 100]);
});

test.concurrent('a log that was restored learns of a backfill from its steps', async () => {
  const { id: store_id, event, endpoint } = await shop('restored');
  const [id, filtered] = await Promise.all([root.logged(event(0)), root.logged(event(1))]);
  const erp = await endpoint();
  const stepsOf = async (id, outcome) => {
    const { accepted_at } = await root.get(`/v1/events/${id}`);
    const ref = { id, type: 'order.placed', store_id, accepted_at: Date.parse(accepted_at), traceparent: '' };
    const step = { event: ref, endpoint_id: erp.id, at: Date.now() };
    return [
      { ...step, sequence: RUN_LENGTH, status: 'held', reason: 'backfill' },
      { ...step, sequence: endSequence(RUN_LENGTH, outcome.status), ...outcome },
    ];
  };
  const steps = [
    ...(await stepsOf(id, { status: 'delivered' })),
    ...(await stepsOf(filtered, { status: 'cancelled', reason: 'filtered' })),
  ];
  await kcat.produce(cw.brokers, cw.topic('attempts'), [writePack('steps', steps)]);
  await erp.logged({ delivered: 1, cancelled: 1 });
  expect(await start(erp)).toMatchObject({ total: 0 });
  const feed = await (await root.as({ role: 'viewer', endpoint_id: erp.id })).get('/v1/events');
  expect(feed.data).toMatchObject([{ id }]);
});

describe('at last', () => {
  test('it goes on after the API and delivery are restarted', async () => {
    const { event, publish, endpoint } = await shop('restarted');
    await publish(range(100).map((n) => event(n)));
    const erp = await endpoint();
    const job = await start(erp, { per_second: 50 });
    await eventually(() => expect(erp.requests).not.toEqual([]));
    await restartable.stop();
    expect(await cw.sql('SELECT FROM jobs WHERE id = $1 AND processed < 100', [job.id])).toHaveLength(1);
    await cw.serve(RESTARTABLE);
    expect(await root.finished(job)).toMatchObject({ processed: 100, affected: 100 });
    await erp.logged({ delivered: 100 });
    expect(sorted(numbersIn(erp))).toEqual(range(100));
  });
});
