import pg from 'pg';
import { LIMITS } from '#contracts';
import { StoredOffsets } from '#database';
import { readEarlierSettings } from '../apps/fanout/src/matching/earlier-settings.repository.js';
import { readSettingsChanges } from '../libs/database/src/settings/settings.repository.js';
import { clientOf } from './api/client.js';
import { subscribeCrowd } from './flows/crowd.js';
import { firstRetryOf, firstSendOf, onEachPartition } from './flows/first-send.js';
import { committed, limitWrites, withAdmin } from './flows/kafka-admin.js';
import { cuttableLink } from './flows/link.js';
import { stallLog } from './flows/stalled-log.js';
import { closeReceivers, dataOf, inTurn, range, subscribe, waitAsAnOldFault } from './flows/subscribe.js';
import { eventually, install } from './rig/index.js';

let cw, link, ownLink, fanoutLink, delivery, audit, fanout;
const startFanout = async () => (fanout = await cw.serve(['fanout'], { CARTWIRE_DATABASE_URL: fanoutLink.url }));
const startDelivery = async () =>
  (delivery = await cw.serve(['delivery'], { CARTWIRE_DATABASE_URL: link.url, CARTWIRE_PUBLIC_URL: cw.apiUrl }));
beforeAll(async () => {
  cw = await install({ env: { CARTWIRE_KAFKA_PARTITIONS: '2' } });
  [link, ownLink, fanoutLink] = await Promise.all(range(3).map(() => cuttableLink(cw.databaseUrl)));
  [audit] = await Promise.all([
    cw.serve(['audit']),
    cw.serve(['ingest', 'api'], { CARTWIRE_PUBLIC_URL: cw.apiUrl }),
    startFanout(),
    startDelivery(),
  ]);
});
afterEach(() => [link, ownLink, fanoutLink].forEach((one) => one.mend()));
afterAll(() => Promise.all([cw.stop(), closeReceivers(), link.close(), ownLink.close(), fanoutLink.close()]));

const numbersAt = ({ requests }) => requests.map((request) => dataOf(request).n);
const story = (count) => range(count).map((n) => ({ entity_id: 'a', data: { n } }));

/** A discard that is not yet confirmed gets 503, and is to be asked for again. */
const discard = ({ id }) => eventually(() => clientOf(cw).post(`/v1/deliveries/${id}/discard`));

const expireRecords = (...topics) =>
  withAdmin(cw, async (admin) => {
    for (const topic of topics.map((name) => cw.topic(name)))
      await admin.deleteTopicRecords({ topic, partitions: await admin.fetchTopicOffsets(topic) });
  });

/** Runs a statement on the server while nobody is connected to the installation's database. */
async function offline(statementsFor) {
  const name = new URL(cw.databaseUrl).pathname.slice(1);
  const server = new pg.Client(process.env.CARTWIRE_TEST_DATABASE_URL);
  await server.connect();
  try {
    await server.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
    await server.query('SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1', [name]);
    for (const statement of statementsFor(name)) await server.query(statement);
    await server.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  } finally {
    await server.end();
  }
  await eventually(async () => expect((await cw.api('GET', '/v1/endpoints')).status).toBe(200));
}

const backUp = () => offline((name) => [`CREATE DATABASE ${name}_backup TEMPLATE ${name}`]);
const restore = () =>
  offline((name) => [`DROP DATABASE ${name} WITH (FORCE)`, `ALTER DATABASE ${name}_backup RENAME TO ${name}`]);

test('work whose records have expired is sent from the log, late work is sent once, and discarded work never', async () => {
  const retried = await subscribe(cw, inTurn(503, 200), { retry_schedule_seconds: [60] });
  const [plain, ordered, late] = await Promise.all([
    subscribe(cw),
    subscribe(cw, undefined, { ordering: 'entity' }),
    subscribe(cw),
  ]);
  const retryId = await retried.publish();
  await retried.settled(retryId, 'retrying');
  await delivery.stop();
  await Promise.all([plain.publishMany(20), ordered.publishAll(story(5))]);
  await Promise.all([plain.logged({ pending: 20 }), ordered.logged({ held: 5 })]);
  await expireRecords('deliveries', 'held', 'retry.1m');
  const unwanted = await subscribe(cw);
  await Promise.all([late.publishMany(20), unwanted.publishMany(5)]);
  await Promise.all([late.logged({ pending: 20 }), unwanted.logged({ pending: 5 })]);
  const job = await clientOf(cw).post(`/v1/endpoints/${unwanted.id}/discard`, { status: 'pending' });
  // As after an outage of an hour: all are overdue, and only the queues can tell lost from late.
  await cw.sql(`UPDATE deliveries SET updated_at = updated_at - interval '1 hour',
    steps = CASE WHEN status = 'retrying' THEN jsonb_set(steps, '{-1,next_attempt_at}', '0') ELSE steps END`);

  await startDelivery();
  await Promise.all([
    plain.logged({ delivered: 20 }),
    ordered.logged({ delivered: 5 }),
    late.logged({ delivered: 20 }),
  ]);
  const { timeline } = await retried.settled(retryId, 'delivered');
  expect(timeline.map(({ reason }) => reason)).toContain('recovered');
  expect(await clientOf(cw).finished(job)).toMatchObject({ affected: 5 });
  expect([plain, late, retried, unwanted].map(({ requests }) => requests.length)).toEqual([20, 20, 2, 0]);
  expect(numbersAt(ordered)).toEqual(range(5));
});

test('what is discarded or mended while no delivery process runs counts, also for lost work that was found', async () => {
  const root = clientOf(cw);
  const [lost, mended] = await Promise.all([
    subscribe(cw),
    subscribe(cw, undefined, { filter: 'data.lines.all(a, data.lines.all(b, a >= 0))' }),
  ]);
  await mended.publish({ data: { lines: range(3000) } });
  const paused = await subscribe(cw, undefined, { status: 'paused' });
  const held = await paused.settled(await paused.publish(), 'held');
  const regretted = `/v1/deliveries/${(await discard(await paused.settled(await paused.publish(), 'held'))).id}`;
  await waitAsAnOldFault(cw, mended);
  await delivery.stop();
  const commands = (count) => eventually(async () => expect(await cw.sql('SELECT FROM commands')).toHaveLength(count));
  const replayed = cw.api('POST', `${regretted}/replay`);
  await commands(1);
  const discardedAgain = cw.api('POST', `${regretted}/discard`);
  await commands(2);
  const askedAgain = cw.api('POST', `${regretted}/discard`);
  await mended.change({ filter: null });
  const unconfirmed = cw.api('POST', `/v1/deliveries/${held.id}/discard`);
  // More than the commands of one round.
  await lost.publishMany(300);
  await lost.logged({ pending: 300 });
  await expireRecords('deliveries');
  await cw.sql(`UPDATE deliveries SET updated_at = updated_at - interval '1 hour' WHERE endpoint_id = $1`, [lost.id]);
  await commands(303);
  const job = await root.post(`/v1/endpoints/${lost.id}/discard`, { status: 'pending', per_second: 1000 });
  await commands(603);
  // Only Postgres has these so far, and a restore would forget them.
  expect(await unconfirmed).toMatchObject({ status: 503, body: { detail: expect.stringContaining('is stored') } });
  // The log still shows the first discard, which the replay is about to undo.
  expect(await Promise.all([discardedAgain, askedAgain])).toMatchObject([{ status: 503 }, { status: 503 }]);
  await replayed;
  expect(await root.get(`/v1/jobs/${job.id}`)).toMatchObject({ status: 'running' });

  await startDelivery();
  await paused.logged({ cancelled: 2 });
  expect(await root.post(`/v1/deliveries/${held.id}/discard`)).toMatchObject({ status: 'cancelled' });
  await root.finished(job);
  await Promise.all([lost.logged({ cancelled: 300 }), mended.logged({ delivered: 1 })]);
  expect(lost.requests).toEqual([]);
  await committed(cw, 'delivery', 'deliveries');
});

test('while the log is behind, a thin payload spends no attempt, and a replay does not outlast an erasure', async () => {
  const root = clientOf(cw);
  const [thin, erp] = await Promise.all([subscribe(cw, undefined, { payload: 'thin' }), subscribe(cw)]);
  const { id } = await erp.settled(await erp.publish({ data: { email: 'ida@example.com' } }), 'delivered');
  await erp.change({ status: 'paused' });
  const backlogOf = (endpoint) => cw.sql('SELECT fault FROM backlog WHERE endpoint_id = $1', [endpoint.id]);
  const release = await stallLog(cw);
  let eventId, job, replayed;
  try {
    eventId = await thin.publish();
    await eventually(async () => expect(await backlogOf(thin)).toEqual([{ fault: 'event_not_logged' }]));
    const endOfSteps = () => withAdmin(cw, (admin) => admin.fetchTopicOffsets(cw.topic('attempts')));
    const before = await endOfSteps();
    job = await root.post('/v1/erasures', { email: 'ida@example.com' });
    await eventually(async () => expect(await endOfSteps()).not.toEqual(before));
    replayed = cw.api('POST', `/v1/deliveries/${id}/replay`);
    await eventually(async () => expect(await backlogOf(erp)).toHaveLength(1));
    expect(thin.requests).toEqual([]);
  } finally {
    await release();
  }
  await root.finished(job);
  expect(await backlogOf(erp)).toEqual([]);
  await replayed;
  expect((await thin.settled(eventId, 'delivered')).attempts).toHaveLength(1);
});

test('a discarded retry is not sent while Postgres is away, and the retries of other endpoints are', async () => {
  const [discarded, other] = await Promise.all(
    range(2).map(() => subscribe(cw, inTurn(503, 200), { retry_schedule_seconds: [3600] })),
  );
  const waiting = await Promise.all(
    [discarded, other].map(async (erp) => erp.settled(await erp.publish(), 'retrying')),
  );
  const retries = await Promise.all(
    waiting.map(({ endpoint_id, event_id }) => firstRetryOf(cw, endpoint_id, event_id)),
  );
  await discard(waiting[0]);
  link.cut();
  for (const retry of retries) await retry.repeat();
  await other.arrived(2);
  await committed(cw, 'delivery', 'deliveries');
  link.mend();
  await other.logged({ delivered: 1 });
  await discarded.settled(await discarded.publish(), 'delivered');
  await eventually(async () => expect(await cw.sql('SELECT FROM backlog')).toEqual([]));
  await discarded.logged({ cancelled: 1, delivered: 1 });
  expect(discarded.requests).toHaveLength(2);
});

test('a restored database catches up from Kafka, and what was delivered, discarded or erased stays so', async () => {
  const root = clientOf(cw);
  const erp = await subscribe(cw, undefined, { status: 'paused', ordering: 'entity' });
  const later = await subscribe(cw, undefined, { status: 'paused' });
  const unwanted = await subscribe(cw, undefined, { status: 'paused' });
  const ids = await erp.publishAll(
    range(4).map((n) => ({ entity_id: `order-${n}`, data: { n, email: `customer${n}@example.com` } })),
  );
  await erp.logged({ held: 4 });
  await eventually(async () => expect(await cw.sql('SELECT FROM backlog')).toHaveLength(4));
  await backUp();

  await discard(await erp.settled(ids[0], 'held'));
  await root.finished(await root.post('/v1/erasures', { email: 'customer1@example.com' }));
  await erp.change({ status: 'active' });
  const unwantedId = await unwanted.publish();
  await discard(await unwanted.settled(unwantedId, 'held'));
  const forgotten = await subscribe(cw, undefined, { event_types: [unwanted.type] });
  await later.publishMany(5);
  const firstSend = await firstSendOf(cw, unwanted.id, unwantedId);
  await Promise.all([erp.logged({ cancelled: 2, delivered: 2 }), later.logged({ held: 5 })]);
  await audit.stop();
  await restore();

  const restoreNoticed = () =>
    eventually(() => expect(delivery.logs.join()).toContain('the database is older than Kafka'));
  await restoreNoticed();
  // The backup has the four as held. They must not go out while the log is behind.
  for (const endpoint of [erp, later, unwanted]) await endpoint.change({ status: 'active' });
  // A process that starts now has never heard of the discards.
  await delivery.stop();
  await firstSend.repeat();
  await startDelivery();
  await restoreNoticed();
  await unwanted.publish({ data: { n: 1 } });
  await unwanted.arrived(1);
  audit = await cw.serve(['audit']);
  await Promise.all([erp.logged({ cancelled: 2, delivered: 2 }), later.logged({ delivered: 5 })]);
  await eventually(async () => expect(await cw.sql('SELECT FROM backlog')).toEqual([]));
  expect(numbersAt(unwanted)).toEqual([1]);
  await unwanted.logged({ cancelled: 1, delivered: 1 });
  expect(await cw.sql('SELECT FROM events WHERE $1 = ANY (endpoint_ids)', [forgotten.id])).toEqual([]);
  expect(await cw.sql('SELECT FROM endpoints WHERE id = $1 AND withdrawn_through > 0', [unwanted.id])).toHaveLength(1);
  expect([numbersAt(erp).sort(), numbersAt(later).sort()]).toEqual([[2, 3], range(5)]);
  expect(await root.get(`/v1/events/${ids[1]}`)).toMatchObject({ body: expect.stringMatching(/"data":\{\}\}$/) });
});

test('settings that a restore has undone are not taken for those made since, in a commit or in memory', async () => {
  const root = clientOf(cw);
  const same = await subscribe(cw);
  const edit = async (erp, times) => {
    for (const n of range(times)) await erp.change({ description: `edit ${n}` });
  };
  await backUp();
  const { token } = await root.post('/v1/keys', { name: 'made after the backup', role: 'publisher' });
  await edit(same, 3);
  expect(await cw.publish({ type: same.type, data: {} }, { token })).toMatchObject({ status: 202 });
  // Audit has logged it, and as a rule has not yet stored an offset that would show its loss.
  await same.logged({ delivered: 1 });

  // Fanout and delivery keep the undone settings, and next see a database that has had more changes than those.
  for (const one of [link, fanoutLink]) one.cut();
  await restore();
  const added = await subscribe(cw, undefined, { event_types: [same.type] });
  await edit(await subscribe(cw), 10);
  await same.publishMany(5);
  await same.arrived(6);
  expect(await fanout.stop()).toBe(0);
  for (const one of [link, fanoutLink]) one.mend();
  await startFanout();

  await Promise.all([added.logged({ delivered: 5 }), same.logged({ delivered: 6 })]);
  expect([added.requests.length, same.requests.length]).toEqual([5, 6]);
  await eventually(async () => expect((await cw.publish([], { token })).status).toBe(401));
});

test('a restore that no stored offset shows undoes no discard, and holds up no other retry', async () => {
  const unwanted = await subscribe(cw, undefined, { status: 'paused' });
  const retried = await subscribe(cw, inTurn(503, 200), { retry_schedule_seconds: [0.1] });
  const held = await unwanted.settled(await unwanted.publish(), 'held');
  await eventually(async () =>
    expect(await cw.sql('SELECT FROM backlog WHERE endpoint_id = $1', [unwanted.id])).toHaveLength(1),
  );
  await committed(cw, 'audit', 'attempts');
  await backUp();
  // Audit logs the discard, but can neither store nor commit its offset.
  const blocker = new pg.Client(cw.databaseUrl).on('error', () => undefined);
  await blocker.connect();
  await blocker.query('BEGIN');
  const { rows } = await blocker.query(`SELECT * FROM consumer_offsets WHERE consumer_group = 'audit' FOR UPDATE`);
  // Whatever audit has stored since the backup, such as for a notice, must not give the restore away.
  const backup = new pg.Client(cw.databaseUrl.replace(/(\?|$)/, '_backup$1'));
  await backup.connect();
  await backup
    .query(
      `UPDATE consumer_offsets o SET next_offset = r.next_offset FROM json_populate_recordset(NULL::consumer_offsets, $1) r
       WHERE (o.consumer_group, o.partition) = (r.consumer_group, r.partition)`,
      [JSON.stringify(rows)],
    )
    .finally(() => backup.end());
  await discard(held);
  await audit.kill();
  const linesBefore = delivery.logs.length;
  await restore();

  const restartNoticed = (from = 0) =>
    eventually(() => expect(delivery.logs.slice(from).join()).toContain('Postgres has restarted'));
  await restartNoticed(linesBefore);
  await retried.publish();
  await retried.arrived(2);
  // A process that starts now has never heard of the discard.
  await delivery.stop();
  await unwanted.change({ status: 'active' });
  await startDelivery();
  await restartNoticed();
  audit = await cw.serve(['audit']);
  await unwanted.publish({ data: { n: 1 } });
  await unwanted.logged({ cancelled: 1, delivered: 1 });
  expect(numbersAt(unwanted)).toEqual([1]);
});

test('a Postgres that is only slow lets no repeat through', async () => {
  const erp = await subscribe(cw);
  const publish = () => erp.publish({ entity_id: 'a', idempotency_key: 'once' });
  await erp.settled(await publish(), 'delivered');
  // Only the log can tell a new process of the first one.
  await fanout.stop();
  await startFanout();
  await erp.settled(await erp.publish({ entity_id: 'a' }), 'delivered');
  const blocker = new pg.Client(cw.databaseUrl);
  await blocker.connect();
  try {
    await blocker.query(`BEGIN; SET LOCAL statement_timeout = '30s'; LOCK events`);
    // The lock lasts until fanout has missed its deadline and has asked again.
    const askedTwice = blocker.query(`DO $$ BEGIN
      WHILE (SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
             AND wait_event_type = 'Lock' AND query LIKE '%AS occurrences%') < 2
      LOOP PERFORM pg_sleep(0.01), pg_stat_clear_snapshot(); END LOOP; END $$; COMMIT`);
    await Promise.all([askedTwice, publish()]);
  } finally {
    await blocker.end();
  }
  await erp.settled(await erp.publish({ entity_id: 'a' }), 'delivered');
  expect(erp.requests).toHaveLength(3);
});

test('a large event that fits a page when it is compressed is logged as one row', async () => {
  const erp = await subscribe(cw);
  const toasted = async () => {
    const tables = await cw.sql(`SELECT reltoastrelid::regclass AS name FROM pg_class
      WHERE oid IN (SELECT relid FROM pg_partition_tree('events') WHERE isleaf)`);
    return (await Promise.all(tables.map(({ name }) => cw.sql(`SELECT FROM ${name}`)))).flat().length;
  };
  const before = await toasted();
  await erp.settled(await erp.publish({ data: { lines: range(1000) } }), 'delivered');
  expect(await toasted()).toBe(before);
});

test('a restored database vouches for no version ahead of its clock, no half-filled settings and no unsaved offset', async () => {
  const client = new pg.Client(cw.databaseUrl);
  await client.connect();
  const database = { rows: async (text, values) => (await client.query(text, values)).rows };
  try {
    const { id } = await subscribe(cw);
    const undone = Number((await readSettingsChanges(database, -1)).version) + 1;
    expect((await readEarlierSettings(database, undone)).endpoints).toContainEqual(expect.objectContaining({ id }));
    expect((await readEarlierSettings(database, undone + 3600e6)).endpoints).toEqual([]);
    await client.query('BEGIN; DROP TRIGGER stamp ON sources');
    await expect(readSettingsChanges(database, -1)).rejects.toThrow('still being restored');

    const offsets = new StoredOffsets(database, 'audit', { rereads: true });
    await offsets.load();
    expect(await offsets.save([])).toBe(true);
    await client.query('CREATE TEMPORARY TABLE consumer_offsets (LIKE consumer_offsets INCLUDING ALL)');
    expect(await offsets.save([])).toBe(false);
  } finally {
    await client.end();
  }
});

test('a hand-over waits for no receiver, repeats nothing, and keeps order and concurrency', async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const kinds = [{ max_concurrency: 1 }, { ordering: 'entity' }];
  const hanging = await Promise.all(
    kinds.map((options) => subscribe(cw, () => answered, { timeout_ms: 30_000, ...options })),
  );
  const healthy = await Promise.all(kinds.map((options) => subscribe(cw, undefined, options)));
  for (const erp of hanging) await erp.publishAll(story(3));
  for (const erp of hanging) await erp.arrived(1);
  const stillFlows = () => Promise.all(healthy.map(async (erp) => erp.settled(await erp.publish(), 'delivered')));

  const leaving = delivery;
  await startDelivery();
  await stillFlows();
  const stopped = leaving.stop();
  await eventually(() => expect(leaving.logs.join()).toContain('draining'));
  for (let round = 0; round < 3; round++) await stillFlows();
  expect(hanging.map(numbersAt)).toEqual([[0], [0]]);

  answer(200);
  expect(await stopped).toBe(0);
  for (const erp of hanging) await erp.logged({ delivered: 3 });
  expect(hanging.map(numbersAt)).toEqual([range(3), range(3)]);
  for (const erp of hanging) for (const { attempt_count } of await erp.deliveries()) expect(attempt_count).toBe(1);
  expect(healthy.map(({ requests }) => requests.length)).toEqual([4, 4]);
});

test('a hand-over without Postgres keeps concurrency and order for 400 busy endpoints, and no other waits', async () => {
  const leaving = delivery;
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const peaks = [];
  const hangingTwice = () => {
    let [open, seen] = [0, 0];
    const receiver = (_, response) => {
      peaks.push(++open);
      response.on('close', () => open--);
      return ++seen > 2 ? 200 : undefined;
    };
    return subscribe(cw, receiver, { max_concurrency: 2, timeout_ms: 2000, retry_schedule_seconds: [] });
  };
  let answerBrief;
  const briefAnswered = new Promise((resolve) => (answerBrief = resolve));
  const oneAtATime = { max_concurrency: 1, timeout_ms: 30_000 };
  let closedInCrowd = 0;
  const inCrowd = (_, response) => (response.on('close', () => closedInCrowd++), answered);
  const [crowd, brief, limited, ordered, healthy] = await Promise.all([
    subscribeCrowd(cw, 400, inCrowd, oneAtATime),
    onEachPartition(cw, () => subscribe(cw, () => briefAnswered, oneAtATime)),
    onEachPartition(cw, hangingTwice),
    onEachPartition(cw, () => subscribe(cw, () => answered, { ordering: 'entity', timeout_ms: 30_000 })),
    onEachPartition(cw, () => subscribe(cw, undefined, { max_concurrency: 1 })),
    cw.serve(['delivery'], { CARTWIRE_DATABASE_URL: ownLink.url }).then((staying) => (delivery = staying)),
  ]);
  await crowd.publish();
  await crowd.arrived(400);
  await Promise.all(brief.map((erp) => erp.publish().then(() => erp.arrived(1))));
  await Promise.all(ordered.map((erp) => erp.publishAll(story(2)).then(() => erp.arrived(1))));
  await Promise.all(limited.map((erp) => erp.publishMany(2).then(() => erp.arrived(2))));

  for (const one of [link, ownLink]) one.cut();
  const stopped = leaving.stop();
  await eventually(() => expect(leaving.logs.join()).toContain('draining'));
  await Promise.all(healthy.map((erp) => erp.publish().then(() => erp.arrived(1))));
  const getsThrough = (erp, before) =>
    eventually(
      async () => {
        await erp.publish();
        expect(erp.requests.length).toBeGreaterThan(before);
      },
      { everyMs: 200 },
    );
  await Promise.all(limited.map((erp) => getsThrough(erp, 2)));
  expect(Math.max(...peaks)).toBe(2);
  await crowd.publish();
  await Promise.all(healthy.map((erp) => erp.publish().then(() => erp.arrived(2))));
  // The old owner tells of a request's end. The crowd's are older and still open, so no timeout has freed these slots.
  answerBrief(200);
  await Promise.all(brief.map((erp) => getsThrough(erp, 1)));
  expect([crowd.requests.length, closedInCrowd]).toEqual([400, 0]);

  // The new owner can read the backlog now, where no lease shows which rows the old one is still sending.
  ownLink.mend();
  const witness = await subscribe(cw, undefined, { ordering: 'entity' });
  await witness.settled(await witness.publish(), 'delivered');
  expect(ordered.map(numbersAt)).toEqual([[0], [0]]);
  link.mend();
  await eventually(async () => expect(await cw.sql('SELECT DISTINCT holder FROM leases')).toHaveLength(2));
  answer(200);
  await Promise.all(ordered.map((erp) => erp.logged({ delivered: 2 })));
  expect([await stopped, ...ordered.map(numbersAt)]).toEqual([0, range(2), range(2)]);
  await crowd.arrived(800);
  // Other tests cut `link` to take Postgres from the delivery process that runs.
  [link, ownLink] = [ownLink, link];
});

test.concurrent('while Kafka refuses dlq, any amount of dead letters waits, and other endpoints flow', async () => {
  const first = await subscribe(cw, () => 400);
  const others = range(7).map(() => subscribe(cw, () => 400, { event_types: [first.type] }));
  const refusing = [first, ...(await Promise.all(others))];
  const [retried, ordered] = await Promise.all([
    subscribe(cw, inTurn(503, 200), { retry_schedule_seconds: [0.1] }),
    subscribe(cw, undefined, { ordering: 'entity' }),
  ]);
  const letters = () =>
    withAdmin(cw, async (admin) =>
      (await admin.fetchTopicOffsets(cw.topic('dlq'))).reduce((sum, { high }) => sum + Number(high), 0),
    );
  const readiness = async () => (await fetch(`http://127.0.0.1:${delivery.opsPort}/readyz`)).text();
  await limitWrites(cw, cw.topic('dlq'), 100);
  const before = await letters();
  await first.publishAll(range(5).map(() => ({ data: { text: 'x'.repeat(1_000_000) } })));
  await Promise.all(refusing.map((erp) => erp.logged({ failed: 5 })));
  await Promise.all([retried, ordered].map(async (erp) => erp.settled(await erp.publish(), 'delivered')));
  await eventually(async () => expect(await readiness()).toContain(cw.topic('dlq')));
  const metrics = async () => (await fetch(`http://127.0.0.1:${audit.opsPort}/metrics`)).text();
  await eventually(async () => expect(await metrics()).toMatch(/^cartwire_consumer_lag\{.*"retries".*\} [1-9]/m));

  await limitWrites(cw, cw.topic('dlq'), LIMITS.recordBytes);
  await eventually(async () =>
    expect([(await letters()) - before, await readiness()]).toEqual([40, '{"status":"ok"}']),
  );
});

test.concurrent(
  'an array that meets a refused topic arrives whole, or not at all if the refusal was known',
  async () => {
    const erp = await subscribe(cw, undefined, { batch: { max_events: 500, max_wait_ms: 50 } });
    const arrayOf = (half) => {
      const orders = range(half).map(() => ({ type: erp.type, data: {} }));
      return [...orders, { type: 'product.created', data: {} }, ...orders];
    };
    await limitWrites(cw, cw.topic('events.product'), 100);
    expect(await cw.publish(arrayOf(300))).toMatchObject({ status: 503, body: { code: 'kafka_unavailable' } });
    for (const half of [1, 300])
      expect(await cw.publish(arrayOf(half))).toMatchObject({ status: 503, body: { code: 'kafka_refuses' } });

    await limitWrites(cw, cw.topic('events.product'), LIMITS.recordBytes);
    await erp.settled(await erp.publish(), 'delivered');
    await erp.logged({ delivered: 601 });
    await eventually(async () =>
      expect(await cw.sql(`SELECT FROM events WHERE type = 'product.created'`)).toHaveLength(1),
    );
  },
);
