import { Webhook } from 'standardwebhooks';
import { closeReceivers, dataOf, range, subscribe } from './flows/subscribe.js';
import { eventually, install } from './rig/index.js';

let cw;
beforeAll(async () => {
  cw = await install();
  await cw.serve();
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const eventsOf = (entity, count) => range(count).map((n) => ({ entity_id: entity, data: { entity, n } }));
const itemsOf = ({ body }) => JSON.parse(body).events.map(({ data }) => data);
const numbersOf = (items, entity) => items.filter((item) => item.entity === entity).map(({ n }) => n);

describe('ordering by entity', () => {
  test.concurrent('holds through retries and a pause', async () => {
    const taken = [];
    const answer = (request) => (erp.requests.length % 5 === 0 ? 500 : (taken.push(dataOf(request)), 200));
    const erp = await subscribe(cw, answer, { ordering: 'entity', retry_schedule_seconds: range(20).map(() => 0.05) });
    const entities = range(10).map((n) => `order-${n}`);
    await erp.publishAll(entities.flatMap((entity) => eventsOf(entity, 15)));
    await eventually(() => expect(taken.length).toBeGreaterThan(20));
    await erp.change({ status: 'paused' });
    await erp.change({ status: 'active' });
    await erp.logged({ delivered: 150 });
    for (const entity of entities) expect(numbersOf(taken, entity)).toEqual(range(15));
  });

  async function stuckBehindDeadLetter(options) {
    const state = { broken: true };
    const erp = await subscribe(
      cw,
      (request) => (state.broken && dataOf(request).entity === 'a' && dataOf(request).n === 0 ? 400 : 200),
      { ordering: 'entity', ...options },
    );
    const [head] = await erp.publishAll([...eventsOf('a', 3), ...eventsOf('b', 3)]);
    return { erp, state, head: await erp.settled(head, 'failed') };
  }

  test.concurrent(
    "keeps a dead letter's followers visibly waiting, while others flow, until it is replayed",
    async () => {
      const { erp, state, head } = await stuckBehindDeadLetter();
      await erp.logged({ failed: 1, held: 2, delivered: 3 });
      state.broken = false;
      await cw.api('POST', `/v1/deliveries/${head.id}/replay`);
      await erp.logged({ delivered: 6 });
      expect(numbersOf(erp.requests.map(dataOf), 'a')).toEqual([0, 0, 1, 2]);
    },
  );

  test.concurrent('lets them go when it is discarded', async () => {
    const { erp, head } = await stuckBehindDeadLetter();
    await cw.api('POST', `/v1/deliveries/${head.id}/discard`);
    await erp.logged({ cancelled: 1, delivered: 5 });
    expect(numbersOf(erp.requests.map(dataOf), 'a')).toEqual([0, 1, 2]);
  });

  test.concurrent('goes on past a dead letter if the endpoint chooses to', async () => {
    const { erp } = await stuckBehindDeadLetter({ ordering_on_failure: 'continue' });
    await erp.logged({ failed: 1, delivered: 5 });
  });
});

describe('batches', () => {
  test.concurrent('are one signed request of up to a count, and each event keeps its id and log entry', async () => {
    const erp = await subscribe(cw, undefined, { batch: { max_events: 10, max_wait_ms: 1000 } });
    const ids = await erp.publishMany(25);
    await erp.logged({ delivered: 25 });
    const batches = erp.requests.map(({ body, headers }) => new Webhook(erp.secret).verify(body, headers).events);
    expect(batches.map(({ length }) => length).sort()).toEqual([10, 10, 5]);
    expect(
      batches
        .flat()
        .map(({ id }) => id)
        .sort(),
    ).toEqual(ids.toSorted());
  });

  test.concurrent('stay within a size', async () => {
    const erp = await subscribe(cw, undefined, { batch: { max_bytes: 5000, max_wait_ms: 200 } });
    await erp.publishAll(range(20).map(() => ({ data: { text: 'x'.repeat(1000) } })));
    await erp.logged({ delivered: 20 });
    expect(Math.max(...erp.requests.map(({ body }) => body.length))).toBeLessThanOrEqual(5000);
    expect(Math.max(...erp.requests.map((request) => itemsOf(request).length))).toBe(4);
  });

  test.concurrent('are split on 413, down to the one event that is too large', async () => {
    const erp = await subscribe(cw, ({ body }) => (body.length > 2000 ? 413 : 200), {
      batch: { max_events: 16, max_wait_ms: 1000 },
    });
    const ids = await erp.publishAll(range(16).map((n) => ({ data: { text: n === 5 ? 'x'.repeat(3000) : '' } })));
    await erp.logged({ delivered: 15, failed: 1 });
    expect((await erp.settled(ids[5], 'failed')).attempts.at(-1).status_code).toBe(413);
    expect((await erp.settled(ids[0], 'delivered')).attempts[0].status_code).toBe(413);
  });

  test.concurrent("keep each entity's order", async () => {
    const taken = [];
    const answer = (request) => (erp.requests.length % 3 === 0 ? 500 : (taken.push(...itemsOf(request)), 200));
    const erp = await subscribe(cw, answer, {
      ordering: 'entity',
      batch: { max_events: 8, max_wait_ms: 50 },
      retry_schedule_seconds: range(20).map(() => 0.05),
    });
    const entities = range(20).map((n) => `product-${n}`);
    await erp.publishAll(entities.flatMap((entity) => eventsOf(entity, 5)));
    await erp.logged({ delivered: 100 });
    for (const entity of entities) expect(numbersOf(taken, entity)).toEqual(range(5));
    expect(erp.requests.length).toBeLessThan(100);
  });
});
