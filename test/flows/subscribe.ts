import { randomBytes } from 'node:crypto';
import { eventually, receive } from '../rig/index.js';
import { range } from '../rig/range.js';

const receivers = [];

export const closeReceivers = () => Promise.all(receivers.splice(0).map((receiver) => receiver.close()));

export { range };

export const dataOf = (request) => JSON.parse(request.body).data;

/** A receiver behind an endpoint with an event type of its own, so that tests can share an installation. */
export async function subscribe(cw, answer, options = {}) {
  const type = `order.t${randomBytes(4).toString('hex')}`;
  const receiver = await receive(answer);
  receivers.push(receiver);
  const made = await cw.api('POST', '/v1/endpoints', { url: receiver.url, event_types: [type], ...options });
  expect(made).toMatchObject({ status: 201 });
  const { id, secret } = made.body;
  const accepted = async (body) => {
    const reply = await cw.publish(body);
    expect(reply).toMatchObject({ status: 202 });
    return reply.body;
  };
  const deliveries = async (query = '') =>
    (await cw.api('GET', `/v1/deliveries?endpoint_id=${id}&limit=100&${query}`)).body.data;
  const { requests } = receiver;
  return {
    id,
    secret,
    type,
    requests,
    deliveries,
    publish: async (fields = {}) => (await accepted({ type, data: {}, ...fields })).id,
    publishAll: async (events) => (await accepted(events.map((fields) => ({ type, data: {}, ...fields })))).ids,
    publishMany: async (count) => (await accepted(range(count).map((n) => ({ type, data: { n } })))).ids,
    change: async (fields) =>
      expect(await cw.api('PATCH', `/v1/endpoints/${id}`, fields)).toMatchObject({ status: 200 }),
    arrived: (count) => eventually(() => expect(requests).toHaveLength(count)),
    /** Waits until the log has this many of the endpoint's deliveries in each status, and none in any other. */
    logged: (counts) =>
      eventually(async () => {
        const rows = await cw.sql('SELECT status, count(*) FROM deliveries WHERE endpoint_id = $1 GROUP BY 1', [id]);
        expect(Object.fromEntries(rows.map(({ status, count }) => [status, count]))).toEqual(counts);
      }),
    /** The one delivery of an event, with its attempts, once it has a status. */
    settled: (eventId, status) =>
      eventually(async () => {
        const found = await deliveries(`event_id=${eventId}`);
        expect(found).toMatchObject([{ status }]);
        return (await cw.api('GET', `/v1/deliveries/${found[0].id}`)).body;
      }),
  };
}

/** Answers with each status in turn, and then with the last for ever. */
export const inTurn =
  (...statuses) =>
  () =>
    statuses.length > 1 ? statuses.shift() : statuses[0];

/** Gives an endpoint's one delivery, which is held for a fault of ours, the long wait that it would have after a day. */
export const waitAsAnOldFault = (cw, { id }) =>
  eventually(async () => {
    // A row that is due may be in a lane, and would get its next wait from there.
    const moved = await cw.sql(
      `UPDATE backlog SET due_at = now() + interval '10 min'
       WHERE endpoint_id = $1 AND due_at > now() + interval '500 ms' RETURNING 1`,
      [id],
    );
    expect(moved).toHaveLength(1);
  });
