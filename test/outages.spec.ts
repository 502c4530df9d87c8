import { deferred } from '#runtime';
import { onEachPartition } from './flows/first-send.js';
import { closeReceivers, inTurn, range, subscribe } from './flows/subscribe.js';
import { cuttableLink } from './flows/link.js';
import { subscribePromptOrdered } from './flows/prompt-ordered.js';
import { stallLog } from './flows/stalled-log.js';
import { eventually, install, kcat, scratchDir, startPostgres } from './rig/index.js';

const dir = scratchDir();
let cw, postgres, link, fanout;
const startFanout = async () => (fanout = await cw.serve(['fanout'], { CARTWIRE_DATABASE_URL: link.url }));
beforeAll(async () => {
  postgres = await startPostgres({ dir: dir.path });
  cw = await install({ databaseUrl: postgres.url, env: { CARTWIRE_KAFKA_PARTITIONS: '2' } });
  link = await cuttableLink(cw.databaseUrl);
  await Promise.all([cw.serve(['ingest', 'delivery', 'audit', 'api']), startFanout()]);
});
afterAll(async () => {
  await cw?.stop();
  await Promise.all([postgres?.stop(), link?.close(), closeReceivers()]);
  dir.remove();
});

const readiness = async () => (await fetch(`${cw.ingestUrl}/readyz`)).status;

test('while Postgres is away, events are accepted, delivered, retried and dead-lettered; then the log catches up', async () => {
  const healthy = await subscribe(cw);
  const broken = await subscribe(cw, () => 500, { retry_schedule_seconds: [0.2, 0.2] });
  const paused = await subscribe(cw, undefined, { status: 'paused' });
  await healthy.settled(await healthy.publish(), 'delivered');

  await postgres.stop();
  const [, failed] = await Promise.all([healthy.publishMany(50), broken.publish(), paused.publishMany(5)]);
  await healthy.arrived(51);
  await eventually(async () =>
    expect((await kcat.consume(cw.brokers, cw.topic('dlq'))).map(({ value }) => JSON.parse(value).event.id)).toEqual([
      failed,
    ]),
  );
  expect(await readiness()).toBe(200);

  await postgres.start();
  await healthy.logged({ delivered: 51 });
  expect((await broken.settled(failed, 'failed')).attempts).toHaveLength(3);
  await paused.change({ status: 'active' });
  await paused.logged({ delivered: 5 });
  expect([healthy, broken, paused].map(({ requests }) => requests.length)).toEqual([51, 3, 5]);
});

test('while Postgres is away, a delivery process leaves without waiting for a receiver, and nothing is sent twice', async () => {
  const leaving = await cw.serve(['delivery']);
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const hanging = await onEachPartition(cw, () => subscribe(cw, inTurn(answered, 200), { timeout_ms: 30_000 }));
  // These are sent from the backlog, where a new owner must leave the row of an open request alone.
  const ordered = await onEachPartition(cw, () =>
    subscribe(cw, () => answered, { ordering: 'entity', timeout_ms: 30_000 }),
  );
  await Promise.all(ordered.map((erp) => erp.publishAll([{ entity_id: 'a' }, { entity_id: 'a' }])));
  await Promise.all(ordered.map((erp) => erp.arrived(1)));
  const publishToAll = async (count) => {
    await Promise.all(hanging.map((erp) => erp.publish()));
    await Promise.all(hanging.map((erp) => erp.arrived(count)));
  };
  await publishToAll(1);
  // These are sent ahead of their rows, which cannot be stored until Postgres is back.
  const direct = await onEachPartition(cw, () => subscribePromptOrdered(cw, () => answered));
  await Promise.all(direct.map((erp) => erp.tell().then(() => erp.arrived(2))));

  await postgres.stop();
  await Promise.all(direct.map((erp) => erp.tell()));
  const stopped = leaving.stop();
  await publishToAll(2);
  await postgres.start();
  await eventually(async () => expect(await cw.sql('SELECT DISTINCT holder FROM leases')).toHaveLength(2));
  await publishToAll(3);
  const witness = await subscribe(cw, undefined, { ordering: 'entity' });
  await witness.settled(await witness.publish(), 'delivered');
  expect(ordered.map(({ requests }) => requests.length)).toEqual([1, 1]);
  expect(direct.map((erp) => erp.heard())).toEqual([[0], [0]]);
  answer(200);
  await Promise.all(direct.map((erp) => erp.logged({ delivered: 3 })));
  expect(direct.map((erp) => erp.heard())).toEqual([range(2), range(2)]);
  await Promise.all(hanging.map((erp) => erp.logged({ delivered: 3 })));
  expect(hanging.map(({ requests }) => requests.length)).toEqual([3, 3]);
  await Promise.all(ordered.map((erp) => erp.logged({ delivered: 2 })));
  expect(ordered.map(({ requests }) => requests.length)).toEqual([2, 2]);
  expect(await stopped).toBe(0);
});

test('a replay or discard waits for a request that a process without Postgres has left open', async () => {
  const ownLink = await cuttableLink(cw.databaseUrl);
  const leaving = await cw.serve(['delivery'], { CARTWIRE_DATABASE_URL: ownLink.url });
  const answer = deferred();
  const subscribeAll = () => onEachPartition(cw, () => subscribePromptOrdered(cw, () => answer.promise));
  const [replayed, discarded, discardedBefore] = [await subscribeAll(), await subscribeAll(), await subscribeAll()];
  const erps = [...replayed, ...discarded, ...discardedBefore];
  const earlier = await Promise.all(replayed.map((erp) => erp.settled(erp.firstId, 'delivered')));
  const openHeadWithFollower = async (erp) => {
    const id = await erp.tell();
    await erp.tell();
    return erp.settled(id, 'held');
  };
  const discard = ({ id }) => cw.api('POST', `/v1/deliveries/${id}/discard`);
  const [heads] = await Promise.all([
    Promise.all(discarded.map(openHeadWithFollower)),
    ...discardedBefore.map((erp) => openHeadWithFollower(erp).then(discard)),
  ]);
  await Promise.all(replayed.map((erp) => erp.tell().then(() => erp.arrived(2))));
  const expectNothingElseSent = async () => {
    const witnesses = await onEachPartition(cw, () => subscribe(cw, undefined, { ordering: 'entity' }));
    await Promise.all(witnesses.map(async (witness) => witness.settled(await witness.publish(), 'delivered')));
    for (const erp of erps) expect(erp.heard()).toEqual([0]);
  };

  ownLink.cut();
  const stopped = leaving.stop();
  await expectNothingElseSent();
  // Leases that are not renewed run out after some seconds.
  await cw.sql(`UPDATE leases SET expires_at = now() + interval '500 ms'`);
  await eventually(async () => expect(await cw.sql('SELECT FROM leases WHERE expires_at < now()')).not.toEqual([]));
  await expectNothingElseSent();
  const asked = Promise.all([
    ...earlier.map(({ id }) => cw.api('POST', `/v1/deliveries/${id}/replay`)),
    ...heads.map(discard),
  ]);
  await expectNothingElseSent();
  ownLink.mend();
  await asked;
  await eventually(async () => expect(await cw.sql('SELECT FROM commands')).toEqual([]));
  await expectNothingElseSent();
  answer.resolve(200);
  await Promise.all(erps.map((erp) => erp.arrived(3)));
  for (const erp of replayed) expect(erp.heard()).toEqual([0, -1]);
  for (const erp of [...discarded, ...discardedBefore]) expect(erp.heard()).toEqual([0, 1]);
  expect(await stopped).toBe(0);
  ownLink.close();
});

test('an endpoint made while fanout cannot see the settings gets its events afterwards, and the others no repeat', async () => {
  const known = await subscribe(cw);
  await known.settled(await known.publish(), 'delivered');
  link.cut();
  const unknown = await subscribe(cw, undefined, { event_types: [known.type] });
  for (const round of range(3)) {
    await known.publishMany(10);
    await known.arrived(11 + 10 * round);
  }
  expect(unknown.requests).toEqual([]);

  link.mend();
  await unknown.logged({ delivered: 30 });
  await known.publish();
  await Promise.all([known.logged({ delivered: 32 }), unknown.logged({ delivered: 31 })]);
  expect([known.requests.length, unknown.requests.length]).toEqual([32, 31]);
});

test('a fanout that is stopped while it cannot see the settings leaves its successor nothing to repeat and nothing to miss', async () => {
  const same = await subscribe(cw);
  const forAll = { event_types: [same.type] };
  const [edited, widened] = [await subscribe(cw, undefined, forAll), await subscribe(cw)];
  const refiltered = await subscribe(cw, undefined, { ...forAll, filter: 'has(data.n) && data.n < 5' });
  await cw.api('POST', '/v1/accounts', { id: 'chain', name: 'A chain' });
  const adopting = await subscribe(cw, undefined, { ...forAll, account_ids: ['chain'] });
  await same.publish();
  await edited.logged({ delivered: 1 });
  link.cut();
  const added = await subscribe(cw, undefined, forAll);
  await edited.change({ description: 'edited during the outage' });
  await widened.change(forAll);
  await refiltered.change({ filter: 'has(data.n) && data.n < 10' });
  expect(await cw.api('PATCH', '/v1/stores/default', { account_id: 'chain' })).toMatchObject({ status: 200 });
  // After an outage the log is behind, for any length of time.
  const release = await stallLog(cw);
  await same.publishMany(20);
  await edited.arrived(21);

  expect(await fanout.stop()).toBe(0);
  link.mend();
  await same.publish();
  await startFanout();
  const endpoints = [same, edited, added, widened, refiltered, adopting];
  const counts = [22, 22, 21, 21, 10, 21];
  await Promise.all(endpoints.map((erp, index) => erp.arrived(counts[index]))).finally(release);
  await Promise.all(endpoints.map((erp, index) => erp.logged({ delivered: counts[index] })));
  expect(endpoints.map(({ requests }) => requests.length)).toEqual(counts);
});
