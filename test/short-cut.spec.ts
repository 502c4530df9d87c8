import { committed, withAdmin } from './flows/kafka-admin.js';
import { closeReceivers, subscribe } from './flows/subscribe.js';
import { answerGate } from './flows/under-load.js';
import { eventually, install } from './rig/index.js';

let cw, together;
const startTogether = () => cw.serve(['fanout', 'delivery']);
beforeAll(async () => {
  cw = await install();
  [together] = await Promise.all([startTogether(), cw.serve(['ingest', 'audit', 'api'])]);
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

/** How many records `deliveries` has ever had. */
const recordsOnTopic = () =>
  withAdmin(cw, async (admin) => {
    const ends = await admin.fetchTopicOffsets(cw.topic('deliveries'));
    return ends.reduce((sum, { high }) => sum + Number(high), 0);
  });

const requestsFor = ({ requests }, id) => requests.filter(({ headers }) => headers['webhook-id'] === id);

/** Publishes until an event has come by the short cut, which is only for a receiver that has proved prompt. */
async function promptReceiver(answer, options) {
  const erp = await subscribe(cw, answer, { timeout_ms: 30_000, ...options });
  await eventually(async () => {
    const before = await recordsOnTopic();
    await erp.settled(await erp.publish(), 'delivered');
    expect(await recordsOnTopic()).toBe(before);
  });
  return erp;
}

/** A prompt receiver that now hangs on one request, which has no record on `deliveries`. */
async function hangingOnShortCut() {
  const gate = answerGate();
  const erp = await promptReceiver(gate.answer);
  const before = await recordsOnTopic();
  const [, id] = await Promise.all([gate.close(), erp.publish()]);
  expect(await recordsOnTopic()).toBe(before);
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

test("a request that hangs holds up fanout's commit only until it is leased, and is not repeated", async () => {
  const { gate, erp, id } = await hangingOnShortCut();
  await committed(cw, 'fanout', 'events.order');
  const leases = () => cw.sql('SELECT is_request FROM leases WHERE event_id = $1', [id]);
  await eventually(async () => expect(await leases()).toEqual([{ is_request: false }]));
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

test('kill -9 loses neither a delivery whose event is committed nor one whose event is not', async () => {
  const gate = answerGate();
  const crm = await promptReceiver(gate.answer);
  const leased = await hangingOnShortCut();
  await committed(cw, 'fanout', 'events.order');
  const [, id] = await Promise.all([gate.close(), crm.publish()]);
  await together.kill();
  for (const one of [gate, leased.gate]) one.open();
  together = await startTogether();
  await Promise.all([crm.settled(id, 'delivered'), leased.erp.settled(leased.id, 'delivered')]);
  expect([requestsFor(crm, id).length, requestsFor(leased.erp, leased.id).length]).toEqual([2, 2]);
});
