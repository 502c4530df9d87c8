import { setTimeout as sleep } from 'node:timers/promises';
import { committed, limitWrites, markEnd, withAdmin } from './flows/kafka-admin.js';
import { cuttableLink } from './flows/link.js';
import { closeReceivers, range, subscribe } from './flows/subscribe.js';
import { answerGate } from './flows/under-load.js';
import { eventually, install } from './rig/index.js';

const ENTITY = 'one';

let cw, link, together;
const startTogether = () => cw.serve(['fanout', 'delivery'], { CARTWIRE_DATABASE_URL: link.url });
beforeAll(async () => {
  cw = await install();
  link = await cuttableLink(cw.databaseUrl);
  [together] = await Promise.all([startTogether(), cw.serve(['ingest', 'audit', 'api'])]);
});
afterAll(() => Promise.all([cw.stop(), closeReceivers(), link.close()]));

/** How many records a topic has ever had. */
const recordsOn = (topic) =>
  withAdmin(cw, async (admin) => {
    const ends = await admin.fetchTopicOffsets(cw.topic(topic));
    return ends.reduce((sum, { high }) => sum + Number(high), 0);
  });

const requestsFor = ({ requests }, id) => requests.filter(({ headers }) => headers['webhook-id'] === id);

async function byShortCut(work) {
  const before = await recordsOn('deliveries');
  const result = await work();
  expect(await recordsOn('deliveries')).toBe(before);
  return result;
}

/** Publishes until an event has come by the short cut, which is only for a receiver that has proved prompt. */
async function promptReceiver(answer, options) {
  const erp = await subscribe(cw, answer, { timeout_ms: 30_000, ...options });
  await eventually(() => byShortCut(async () => erp.settled(await erp.publish(), 'delivered')));
  return erp;
}

/** A prompt receiver that now hangs on one request, which has no record on `deliveries`. */
async function hangingOnShortCut() {
  const gate = answerGate();
  const erp = await promptReceiver(gate.answer);
  const [, id] = await byShortCut(() => Promise.all([gate.close(), erp.publish({ entity_id: ENTITY })]));
  return { gate, erp, id };
}

test("a prompt receiver's deliveries are sent and logged once, with their bytes", async () => {
  const erp = await promptReceiver();
  const before = erp.requests.length;
  const ids = await erp.publishMany(50);
  await erp.logged({ delivered: before + 50 });
  expect(ids.map((id) => requestsFor(erp, id).map(({ body }) => JSON.parse(body).data.n))).toEqual(
    ids.map((_, n) => [n]),
  );
});

test('one that fails is retried, and one for a paused endpoint is held', async () => {
  const statuses = [];
  const erp = await promptReceiver(() => statuses.shift() ?? 200, { retry_schedule_seconds: [1] });
  statuses.push(500);
  const { attempts } = await erp.settled(await erp.publish(), 'delivered');
  expect(attempts.map(({ status_code }) => status_code)).toEqual([500, 200]);

  await erp.change({ status: 'paused' });
  const id = await erp.publish();
  await erp.settled(id, 'held');
  expect(requestsFor(erp, id)).toEqual([]);
  await erp.change({ status: 'active' });
  await erp.settled(id, 'delivered');
});

test('batches are as full as through the topic', async () => {
  const erp = await subscribe(cw, undefined, { batch: { max_events: 100, max_wait_ms: 0 } });
  for (const round of [1, 2]) {
    await erp.publishAll(range(20).map(() => ({ entity_id: ENTITY })));
    await erp.logged({ delivered: 20 * round });
  }
  // A fetch can split an array in two.
  expect(erp.requests.length).toBeLessThanOrEqual(4);
});

test("a request that hangs delays no other, and keeps its event's record uncommitted until it ends", async () => {
  const { gate, erp, id } = await hangingOnShortCut();
  await withAdmin(cw, async (admin) => {
    const uncommitted = await markEnd(cw, admin, 'fanout', 'events.order');
    await promptReceiver();
    expect(await uncommitted()).toBeGreaterThan(0);
  });
  gate.open();
  await committed(cw, 'fanout', 'events.order');
  expect(requestsFor(erp, id)).toHaveLength(1);
});

test('another fanout process joins during such a request, which is leased and not repeated', async () => {
  const { gate, erp, id } = await hangingOnShortCut();
  const other = await cw.serve(['fanout']);
  await committed(cw, 'fanout', 'events.order');
  const leases = () => cw.sql('SELECT is_request FROM leases WHERE event_id = $1', [id]);
  expect(await leases()).toEqual([{ is_request: false }]);
  await other.stop();
  gate.open();
  await erp.settled(id, 'delivered');
  await eventually(async () => expect(await leases()).toEqual([]));
  expect(requestsFor(erp, id)).toHaveLength(1);
});

test('a process that is replaced during such a request waits for it, and its successor does not', async () => {
  const { gate, erp, id } = await hangingOnShortCut();
  const stopped = together.stop();
  together = await startTogether();
  const crm = await subscribe(cw);
  await crm.settled(await crm.publish(), 'delivered');
  gate.open();
  expect(await stopped).toBe(0);
  await erp.settled(id, 'delivered');
  expect(requestsFor(erp, id)).toHaveLength(1);
});

async function killAndRestart(meanwhile) {
  await together.kill();
  await meanwhile();
  together = await startTogether();
}

test('kill -9 loses no dead letter that Kafka has yet to take', async () => {
  const statuses = [];
  const erp = await promptReceiver(() => statuses[0] ?? 200);
  await limitWrites(cw, cw.topic('retry.dlq'), 10);
  statuses.push(400);
  await byShortCut(async () => erp.settled(await erp.publish(), 'failed'));
  await killAndRestart(() => limitWrites(cw, cw.topic('retry.dlq'), 2_000_000));
  await eventually(async () => expect(await recordsOn('dlq')).toBe(1));
});

test('after kill -9 a request in flight is read again, though later events were matched without Postgres', async () => {
  const crm = await subscribe(cw);
  const { gate, erp, id } = await hangingOnShortCut();
  link.cut();
  await crm.publish({ entity_id: ENTITY });
  await crm.arrived(1);
  // Time for the commit that would tell of the provisional work.
  await sleep(1000);
  await killAndRestart(() => [gate.open(), link.mend()]);
  const { timeline } = await erp.settled(id, 'delivered');
  expect(timeline.map(({ reason }) => reason)).not.toContain('recovered');
  expect(requestsFor(erp, id)).toHaveLength(2);
});
