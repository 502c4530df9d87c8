import { LIMITS } from '#contracts';
import { deferred } from '#runtime';
import { clientOf } from './api/client.js';
import { subscribePromptOrdered } from './flows/prompt-ordered.js';
import { closeReceivers, dataOf, inTurn, range, subscribe, waitAsAnOldFault } from './flows/subscribe.js';
import { eventually, install } from './rig/index.js';

let cw;
beforeAll(async () => {
  cw = await install();
  await cw.serve();
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

const story = (count) => range(count).map((n) => ({ entity_id: 'a', data: { n } }));
const numbersAt = ({ requests }) => requests.map((request) => dataOf(request).n);
const ones = (count) => range(count).map(() => 1);
const OVER_BUDGET = 'data.lines.all(a, data.lines.all(b, a == b))';
const backlogOf = ({ id }) => cw.sql('SELECT state FROM backlog WHERE endpoint_id = $1 ORDER BY place', [id]);

/** Has the backlog read again, which would send whatever has become due. */
async function drainOnce() {
  const witness = await subscribe(cw, undefined, { ordering: 'entity' });
  await witness.settled(await witness.publish(), 'delivered');
}

describe('a change of settings reaches work that already waits', () => {
  test.concurrent.each([
    [400, 'failed', { ordering: 'none' }],
    [400, 'failed', { ordering_on_failure: 'continue' }],
    [503, 'retrying', { ordering: 'none' }],
  ])('behind a head that got %i and is %s, %j lets the followers go', async (answer, status, change) => {
    const erp = await subscribe(cw, (request) => (dataOf(request).n === 0 ? answer : 200), {
      ordering: 'entity',
      retry_schedule_seconds: [3600],
    });
    await erp.publishAll(story(4));
    await erp.logged({ [status]: 1, held: 3 });
    await erp.change(change);
    await erp.logged({ [status]: 1, delivered: 3 });
    expect(erp.requests).toHaveLength(4);
  });

  test.concurrent.each([50, null])('a rate limit of %s ends the wait of a lower one', async (rate) => {
    const erp = await subscribe(cw, undefined, { rate_limit_per_second: 0.01 });
    await erp.publishMany(4);
    await erp.logged({ delivered: 1, held: 3 });
    await erp.change({ rate_limit_per_second: rate });
    await erp.logged({ delivered: 4 });
  });

  test.concurrent.each(['endpoint', 'store'])(
    'after a pause of the %s, 500 held go ahead of new events',
    async (what) => {
      const store_id = `paused-${what}`;
      await cw.api('POST', '/v1/stores', { id: store_id });
      const erp = await subscribe(cw, undefined, { max_concurrency: 1 });
      const pause = (paused) =>
        what === 'store'
          ? cw.api('PATCH', `/v1/stores/${store_id}`, { paused })
          : erp.change({ status: paused ? 'paused' : 'active' });
      await pause(true);
      await erp.publishAll(range(500).map((n) => ({ store_id, entity_id: 'a', data: { n } })));
      await erp.logged({ held: 500 });
      await pause(false);
      for (const n of range(10)) await erp.publish({ store_id, data: { n: 500 + n } });
      await erp.arrived(510);
      expect(numbersAt(erp).slice(0, 500)).toEqual(range(500));
    },
  );
});

describe('a command does not race a request that is open', () => {
  /** The second request is the retry of the first event, and stays open until the test answers it. */
  async function withOpenRetry(options) {
    let answer;
    const answered = new Promise((resolve) => (answer = resolve));
    const erp = await subscribe(cw, () => [500, answered][erp.requests.length - 1] ?? 200, {
      retry_schedule_seconds: [0.1, 3600],
      timeout_ms: 30_000,
      ...options,
    });
    const [first] = await erp.publishAll(story(options.ordering ? 3 : 1));
    await erp.arrived(2);
    const { id } = await erp.settled(first, 'retrying');
    return { erp, answer, ask: (action) => cw.api('POST', `/v1/deliveries/${id}/${action}`) };
  }

  test.concurrent.each([
    [200, { delivered: 3 }],
    [400, { cancelled: 1, delivered: 2 }],
    [503, { cancelled: 1, delivered: 2 }],
  ])('the followers of a discarded head wait for its answer, %i', async (status, outcome) => {
    const { erp, answer, ask } = await withOpenRetry({ ordering: 'entity' });
    expect(await ask('discard')).toMatchObject({ status: 200, body: { status: 'cancelled' } });
    await drainOnce();
    expect(numbersAt(erp)).toEqual([0, 0]);
    answer(status);
    await erp.logged(outcome);
    expect(numbersAt(erp)).toEqual([0, 0, 1, 2]);
    await eventually(async () => expect(await backlogOf(erp)).toEqual([]));
  });

  test.concurrent.each([
    [{ ordering: 'entity' }, [0, 0, 0, 1, 2]],
    [{}, [0, 0, 0]],
  ])('a replay waits for it too, with %j', async (options, numbers) => {
    const { erp, answer, ask } = await withOpenRetry(options);
    expect(await ask('replay')).toMatchObject({ status: 202, body: { status: 'held', reason: 'replay' } });
    await drainOnce();
    expect(numbersAt(erp)).toEqual([0, 0]);
    answer(503);
    await erp.logged({ delivered: numbers.length - 2 });
    expect(numbersAt(erp)).toEqual(numbers);
  });
});

describe('an ordered event that is sent ahead of its row', () => {
  test.concurrent('gets none if it is delivered, and its entity is past it', async () => {
    const rowsAtArrival = [];
    const erp = await subscribePromptOrdered(cw, async () => (rowsAtArrival.push(await erp.rows()), 200));
    // On a machine that stalls for two seconds, an event rightly gets its row.
    await eventually(async () => {
      const id = await erp.tell();
      await erp.settled(id, 'delivered');
      const position = `SELECT FROM entity_positions p JOIN events e USING (accepted_at, topic_offset)
        WHERE p.endpoint_id = $1 AND e.id = $2`;
      await eventually(async () => expect(await cw.sql(position, [erp.id, id])).toHaveLength(1));
      expect(rowsAtArrival.at(-1)).toEqual([]);
    });
  });

  test.concurrent.each([
    [200, {}, [0, 1], { delivered: 3 }],
    [503, { retry_schedule_seconds: [0.1] }, [0, 0, 1], { delivered: 3 }],
    [400, {}, [0], { delivered: 1, failed: 1, held: 1 }],
    [400, { ordering_on_failure: 'continue' }, [0, 1], { delivered: 2, failed: 1 }],
  ])('keeps a follower waiting for its answer, %i with %j', async (status, options, heard, logged) => {
    const answer = deferred();
    const erp = await subscribePromptOrdered(cw, inTurn(answer.promise, 200), options);
    await erp.tell();
    await erp.arrived(2);
    await erp.tell();
    await eventually(async () => expect(await erp.rows()).toEqual([{ state: 'waiting' }, { state: 'behind' }]));
    await drainOnce();
    expect(erp.heard()).toEqual([0]);
    answer.resolve(status);
    await erp.logged(logged);
    expect(erp.heard()).toEqual(heard);
  });

  test.concurrent.each([
    [503, 'retrying', 'waiting'],
    [400, 'failed', 'dead_letter'],
    [410, 'held', 'waiting'],
  ])('gets its row after a %i, and a later event stays behind it', async (answer, status, state) => {
    const erp = await subscribePromptOrdered(cw, () => answer, { retry_schedule_seconds: [3600] });
    await erp.settled(await erp.tell(), status);
    await eventually(async () => expect(await erp.rows()).toEqual([{ state }]));
    await erp.tell();
    await eventually(async () => expect(await erp.rows()).toEqual([{ state }, { state: 'behind' }]));
    expect(erp.heard()).toEqual([0]);
  });

  test.concurrent('keeps the replay of an earlier event waiting', async () => {
    const answer = deferred();
    const erp = await subscribePromptOrdered(cw, () => answer.promise);
    const { id } = await erp.settled(erp.firstId, 'delivered');
    await erp.tell();
    await erp.arrived(2);
    await clientOf(cw).post(`/v1/deliveries/${id}/replay`);
    await drainOnce();
    expect(erp.heard()).toEqual([0]);
    answer.resolve(200);
    await erp.arrived(3);
    expect(erp.heard()).toEqual([0, -1]);
  });

  /** Adds an event's row to an endpoint's backlog, as another process would. */
  async function addRow(erp, eventId, state, dueAt) {
    await eventually(async () => expect(await cw.sql('SELECT FROM events WHERE id = $1', [eventId])).toHaveLength(1));
    await cw.sql(
      `INSERT INTO backlog (accepted_at, state, due_at, sequence, topic_offset, topic_partition, failures, ordered,
         unfiltered, endpoint_id, event_id, type, store_id, entity, traceparent, body)
       SELECT accepted_at, $3, $4, 0, topic_offset, topic_partition, 0, true, false, $1, id, type, store_id,
         store_id || '/' || split_part(type, '.', 1) || '/' || entity_id, traceparent, body
       FROM events WHERE id = $2
       ON CONFLICT (endpoint_id, accepted_at, event_id) DO UPDATE SET state = $3, due_at = $4`,
      [erp.id, eventId, state, dueAt],
    );
    await cw.sql(`SELECT pg_notify('backlog', $1)`, [erp.id]);
  }

  test.concurrent('is not sent again from a row that another reader of its record has added', async () => {
    const answer = deferred();
    const erp = await subscribePromptOrdered(cw, () => answer.promise);
    const id = await erp.tell();
    await erp.arrived(2);
    await addRow(erp, id, 'waiting', new Date(0));
    await drainOnce();
    answer.resolve(200);
    await eventually(async () => expect(await erp.rows()).toEqual([]));
    expect(erp.heard()).toEqual([0]);
  });

  test.concurrent('stays behind after a failure, if another process has put its row there', async () => {
    const answer = deferred();
    const erp = await subscribePromptOrdered(cw, () => answer.promise, { retry_schedule_seconds: [0.1] });
    const id = await erp.tell();
    await erp.arrived(2);
    await addRow(erp, erp.firstId, 'waiting', new Date(Date.now() + 3_600_000));
    await addRow(erp, id, 'behind', null);
    answer.resolve(503);
    const failed = 'SELECT state FROM backlog WHERE endpoint_id = $1 AND failures = 1';
    await eventually(async () => expect(await cw.sql(failed, [erp.id])).toEqual([{ state: 'behind' }]));
    expect(erp.heard()).toEqual([0]);
  });

  test.concurrent('gets its row while its receiver takes long, and is not sent from there again', async () => {
    const answer = deferred();
    const erp = await subscribePromptOrdered(cw, () => answer.promise);
    await erp.tell();
    await eventually(async () => expect(await erp.rows()).toEqual([{ state: 'waiting' }]));
    await drainOnce();
    answer.resolve(200);
    await eventually(async () => expect(await erp.rows()).toEqual([]));
    expect(erp.heard()).toEqual([0]);
  });
});

describe('a fault of ours holds one delivery, and spends no attempt', () => {
  const heldFor = (erp, eventId, reason) =>
    eventually(async () => {
      const delivery = await erp.settled(eventId, 'held');
      expect(delivery).toMatchObject({ reason, attempts: [] });
      return delivery;
    });

  test.concurrent.each(['none', 'entity'])(
    'one event of a batch that cannot be converted, with ordering %s',
    async (ordering) => {
      const type = `invoice.${ordering}`;
      const definition = { type, schema: { type: 'object' } };
      await cw.api('POST', '/v1/event-types', definition);
      const erp = await subscribe(cw, undefined, {
        event_types: [type],
        ordering,
        batch: { max_events: 50, max_wait_ms: 200 },
        retry_schedule_seconds: [],
      });
      const downgrade = [{ op: 'set', path: 'data.sum', expression: 'data.total.gross' }];
      const example = { total: { gross: '1' } };
      expect(await cw.api('POST', '/v1/event-types', { ...definition, downgrade, example })).toMatchObject({
        status: 201,
      });
      const ids = await erp.publishAll(
        range(50).map((n) => ({ type, schema_version: 2, data: n === 25 ? {} : example })),
      );
      await erp.logged({ delivered: 49, held: 1 });
      expect((await heldFor(erp, ids[25], 'payload_error')).error).toContain('cannot turn');

      await erp.change({ schema_versions: { [type]: 2 } });
      expect((await erp.settled(ids[25], 'delivered')).attempts).toHaveLength(1);
    },
  );

  test.concurrent('a downgrade that is mended in the catalogue ends the wait at once', async () => {
    const root = clientOf(cw);
    const definition = { type: 'invoice.mended', schema: { type: 'object' } };
    const downgradeBy = (expression) => [{ op: 'set', path: 'data.sum', expression }];
    await root.post('/v1/event-types', definition);
    const erp = await subscribe(cw, undefined, { event_types: [definition.type] });
    await root.post('/v1/event-types', { ...definition, downgrade: downgradeBy('data.total'), example: { total: 1 } });
    await heldFor(erp, await erp.publish({ type: definition.type, schema_version: 2 }), 'payload_error');
    await waitAsAnOldFault(cw, erp);

    await root.patch(`/v1/event-types/${definition.type}/versions/2`, {
      downgrade: downgradeBy('data.?total.orValue(0)'),
    });
    await erp.logged({ delivered: 1 });
    expect(erp.requests.map(dataOf)).toEqual([{ sum: 0 }]);
  });

  test.concurrent("it uses none of the endpoint's rate limit", async () => {
    const erp = await subscribe(cw, undefined, { filter: OVER_BUDGET, rate_limit_per_second: 0.01 });
    await heldFor(erp, await erp.publish({ data: { lines: ones(3000) } }), 'filter_over_budget');
    await erp.settled(await erp.publish({ data: { lines: [] } }), 'delivered');
  });

  test.concurrent('a filter past its budget, which neither a replay nor a refusing filter gets round', async () => {
    const erp = await subscribe(cw, undefined, { filter: OVER_BUDGET });
    const eventId = await erp.publish({ data: { lines: ones(3000) } });
    const { id } = await heldFor(erp, eventId, 'filter_over_budget');
    await cw.api('POST', `/v1/deliveries/${id}/discard`);
    await cw.api('POST', `/v1/deliveries/${id}/replay`);
    await heldFor(erp, eventId, 'filter_over_budget');
    await erp.change({ filter: 'size(data.lines) < 10' });
    expect(await erp.settled(eventId, 'cancelled')).toMatchObject({ reason: 'filtered', attempts: [] });

    await erp.change({ filter: 'size(data.lines) > 10' });
    await cw.api('POST', `/v1/deliveries/${id}/replay`);
    expect((await erp.settled(eventId, 'delivered')).attempts).toHaveLength(1);
  });
});

test.concurrent('endpoints that hold one large event share its body in the backlog', async () => {
  const first = await subscribe(cw, undefined, { status: 'paused' });
  const others = await Promise.all(
    range(11).map(() => subscribe(cw, undefined, { status: 'paused', event_types: [first.type] })),
  );
  const text = 'é'.repeat(50_000);
  const id = await first.publish({ data: { text } });
  const stored = async () =>
    (
      await cw.sql(
        'SELECT count(*) AS rows, count(body) + count(DISTINCT body_id) AS bodies FROM backlog WHERE event_id = $1',
        [id],
      )
    )[0];
  await eventually(async () => expect((await stored()).rows).toBe(12));
  expect((await stored()).bodies).toBeLessThan(12);
  for (const erp of [first, ...others]) await erp.change({ status: 'active' });
  for (const erp of [first, ...others]) {
    await erp.arrived(1);
    expect(dataOf(erp.requests[0])).toEqual({ text });
  }
});

test.concurrent(
  "a filter that is left to delivery also decides what the endpoint's key and `matches` show",
  async () => {
    const root = clientOf(cw);
    const erp = await subscribe(cw, () => 503, {
      filter: OVER_BUDGET,
      status: 'paused',
      retry_schedule_seconds: [3600],
    });
    const key = await root.as({ role: 'viewer', endpoint_id: erp.id });
    const ids = await erp.publishAll([true, false].map((wanted) => ({ data: { wanted, lines: ones(3000) } })));
    const [wanted, unwanted] = ids;
    const readable = async () => (await key.get('/v1/events')).data.map(({ id }) => id);
    const matches = () =>
      Promise.all(
        ids.map(async (id) =>
          (await root.all(`/v1/events/${id}/matches?limit=100`)).find(({ endpoint_id }) => endpoint_id === erp.id),
        ),
      );
    await erp.logged({ held: 2 });
    expect(await readable()).toEqual([]);
    await expect(key.get(`/v1/events/${unwanted}`)).rejects.toThrow('404');

    const decided = [{ matched: true }, { matched: false, reason: 'the filter is false' }];
    await erp.change({ filter: 'data.wanted' });
    expect([await readable(), await matches()]).toMatchObject([[wanted], decided]);
    await erp.change({ status: 'active' });
    await erp.logged({ retrying: 1, cancelled: 1 });
    expect([await readable(), await matches()]).toMatchObject([[wanted], decided]);

    // What delivery has decided stays so under a later filter.
    await erp.change({ filter: '!data.wanted' });
    expect([await readable(), await matches()]).toMatchObject([[wanted], [{ matched: true }, { matched: false }]]);
  },
);

test.concurrent('a payload that has grown past the size of a Kafka record is sent once, and logged', async () => {
  const root = clientOf(cw);
  const definition = { type: 'invoice.grown', schema: { type: 'object' } };
  await root.post('/v1/event-types', definition);
  const erp = await subscribe(cw, undefined, { event_types: [definition.type] });
  const downgrade = ['a', 'b'].map((name) => ({ op: 'set', path: `data.${name}`, expression: 'data.text' }));
  await root.post('/v1/event-types', { ...definition, downgrade, example: { text: '' } });
  const id = await erp.publish({ type: definition.type, schema_version: 2, data: { text: '"'.repeat(400_000) } });
  const { attempts } = await erp.settled(id, 'delivered');
  expect(erp.requests).toHaveLength(1);
  expect(attempts[0].request_body === erp.requests[0].body.toString('utf8', 0, LIMITS.loggedBodyBytes)).toBe(true);
});

test.concurrent.each(['none', 'entity'])(
  'awkward ids, times and text pass the backlog, the log and a replay, with ordering %s',
  async (ordering) => {
    const erp = await subscribe(cw, undefined, { ordering, status: 'paused' });
    const texts = ['\ud800', '😀'.repeat(127), '語'.repeat(255), 'a\tb\nc/d', `"'\\u0000{,}`, 'NULL'];
    const times = ['0001-01-01T00:00:00Z', '9999-12-31T23:59:59.999Z', '1969-12-31T23:59:59Z'];
    const events = texts.map((text, n) => ({
      entity_id: text,
      idempotency_key: text,
      created_at: times[n % times.length],
      data: { n, text: `${text}\0` },
    }));
    await erp.publishAll(events);
    await erp.logged({ held: events.length });
    await erp.change({ status: 'active' });
    await erp.logged({ delivered: events.length });
    await clientOf(cw).post(`/v1/endpoints/${erp.id}/replay`, { status: 'delivered' });
    await erp.arrived(2 * events.length);
    expect(erp.requests.map(dataOf).sort((a, b) => a.n - b.n)).toEqual(events.flatMap(({ data }) => [data, data]));
  },
);
