import { deferred } from '#runtime';
import { cuttableLink } from './flows/link.js';
import { subscribePromptOrdered } from './flows/prompt-ordered.js';
import { closeReceivers, subscribe } from './flows/subscribe.js';
import { eventually, install } from './rig/index.js';

let cw;
beforeAll(async () => {
  cw = await install({ env: { CARTWIRE_KAFKA_PARTITIONS: '1' } });
  await cw.serve(['ingest', 'fanout', 'audit', 'api']);
});
afterAll(async () => {
  await cw?.stop();
  await closeReceivers();
});

async function serveDelivery() {
  const link = await cuttableLink(cw.databaseUrl);
  const service = await cw.serve(['delivery'], { CARTWIRE_DATABASE_URL: link.url });
  return { link, stop: () => service.stop().finally(link.close) };
}

/** An ordered event's arrival shows that the owner's rounds go on, and an unordered one's that it has its partition. */
async function passWitness(options = { ordering: 'entity' }) {
  const witness = await subscribe(cw, undefined, options);
  await witness.settled(await witness.publish(), 'delivered');
}

const liveLeasesOf = ({ id }) => cw.sql('SELECT FROM leases WHERE endpoint_id = $1 AND expires_at > now()', [id]);
const discard = ({ id }) => cw.api('POST', `/v1/deliveries/${id}/discard`);

/** An entity's head is in flight, with a follower, when its process hands the endpoint over and then loses Postgres. */
async function handOverOpenHead({ discardsHead = false } = {}) {
  const earlier = await serveDelivery();
  const answer = deferred();
  const erp = await subscribePromptOrdered(cw, () => answer.promise);
  const headId = await erp.tell();
  await erp.tell();
  const head = await erp.settled(headId, 'held');
  if (discardsHead) await discard(head);
  const later = await serveDelivery();
  const stopped = earlier.stop();
  await passWitness();
  earlier.link.cut();

  async function expectFollowerOnlyAfterAnswer() {
    await passWitness();
    earlier.link.mend();
    await eventually(async () => expect(await liveLeasesOf(erp)).toHaveLength(1));
    await passWitness();
    expect(erp.heard()).toEqual([0]);
    answer.resolve(200);
    await erp.arrived(3);
    expect(erp.heard()).toEqual([0, 1]);
    expect([await stopped, await later.stop()]).toEqual([0, 0]);
  }
  const leaseRunsOut = () => eventually(async () => expect(await liveLeasesOf(erp)).toEqual([]));
  return { head, laterLink: later.link, leaseRunsOut, expectFollowerOnlyAfterAnswer };
}

// Each query is known by a text that nothing else sends in its case.
test.each([
  { query: 'a fetch', text: '"rows":', discarded: 'never' },
  { query: 'a review', text: '"rows":"withdrawn"', discarded: 'before' },
  { query: 'a discard', text: 'AS event_available', discarded: 'meanwhile' },
])('when a lease runs out while $query is on its way, nothing goes beside its request', async ({ text, discarded }) => {
  const handOver = await handOverOpenHead({ discardsHead: discarded === 'before' });
  await Promise.all([handOver.laterLink.stallAt(text), discarded === 'meanwhile' && discard(handOver.head)]);
  await handOver.leaseRunsOut();
  handOver.laterLink.mend();
  await handOver.expectFollowerOnlyAfterAnswer();
});

test('a rebalance after a lease has run out does not let the answer of a late fetch through', async () => {
  const handOver = await handOverOpenHead();
  await handOver.laterLink.stallAt('"rows":');
  await handOver.leaseRunsOut();
  await (await serveDelivery()).stop();
  await passWitness({ ordering: 'none' });
  handOver.laterLink.mend();
  await handOver.expectFollowerOnlyAfterAnswer();
});

test("a holder's fresh lease for another endpoint does not end the request whose lease has run out", async () => {
  const handOver = await handOverOpenHead();
  await cw.sql(`UPDATE leases SET expires_at = now() + interval '1 s'`);
  await cw.sql(`INSERT INTO leases (accepted_at, event_id, endpoint_id, holder, is_request, expires_at)
    SELECT accepted_at, event_id, 'ep_other', holder, false, now() + interval '8 s' FROM leases`);
  await handOver.leaseRunsOut();
  await handOver.expectFollowerOnlyAfterAnswer();
});
