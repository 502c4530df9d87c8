import { cancelDeliveries, lockOrdering, promoteHeads, type DeliveryKey, type Queryable } from '#database';
import { Conditions } from '../storage/conditions.js';

export interface EventKey {
  id: string;
  accepted_at: Date;
}

export interface LoggedEvent extends EventKey {
  seq: number;
  type: string;
  store_id: string;
  entity_id: string;
  body: Buffer;
  /** The bodies and answers of its attempts. */
  exchanged: string[];
  /** How many were asked for and found, before the limit of size. */
  found: number;
}

const KEYS = 'unnest($1::text[], $2::timestamptz[]) k(id, accepted_at)';
const columnsOf = (events: readonly EventKey[]) => [
  events.map(({ id }) => id),
  events.map(({ accepted_at }) => accepted_at),
];

const OF_EVENT = 'd.event_id = e.id AND d.accepted_at = e.accepted_at';
const EXCHANGED = `'$[*].attempt ? (exists(@.response) || exists(@.request_body))'`;
const HELD_FOR_EVENT = 'b.endpoint_id = ANY(e.endpoint_ids) AND b.accepted_at = e.accepted_at AND b.event_id = e.id';
const IS_LIVE = `d.status NOT IN ('delivered', 'cancelled')`;

export async function countEvents(database: Queryable, storeIds: string[] | null): Promise<number> {
  const where = new Conditions().among('store_id', storeIds);
  const [row] = await database.rows<{ count: number }>(`SELECT count(*) FROM events WHERE ${where.sql}`, where.values);
  return row!.count;
}

/** Fewer than `limit` where their bodies pass 8 MiB. */
export function eventsAfter(
  database: Queryable,
  storeIds: string[] | null,
  seq: number,
  limit: number,
): Promise<LoggedEvent[]> {
  const where = new Conditions().among('store_id', storeIds).add('seq > ?', seq);
  return database.rows(
    `SELECT id, accepted_at, seq, type, store_id, entity_id, body, found, ARRAY(
       SELECT DISTINCT text FROM deliveries d, jsonb_array_elements(d.steps) step,
         unnest(ARRAY[step#>>'{attempt,response}', step#>>'{attempt,request_body}']) text
       WHERE ${OF_EVENT} AND text <> '') AS exchanged
     FROM (SELECT *, count(*) OVER () AS found, sum(octet_length(body)) OVER (ORDER BY seq) - octet_length(body) AS bytes_before
           FROM (SELECT * FROM events WHERE ${where.sql} ORDER BY seq LIMIT ${where.param(limit)}) page) e
     WHERE bytes_before < ${8 << 20} ORDER BY seq`,
    where.values,
  );
}

/** Empties these events and, of an order or a customer, its other events too. Gives those that were not yet erased. */
export function emptyEvents(transaction: Queryable, events: readonly EventKey[]): Promise<EventKey[]> {
  return transaction.rows(
    `WITH named AS (SELECT e.id, e.accepted_at, store_id, entity_id, split_part(type, '.', 1) AS kind FROM ${KEYS} JOIN events e USING (id, accepted_at)),
     chosen AS (
       SELECT id, accepted_at FROM named UNION
       SELECT e.id, e.accepted_at FROM named n JOIN events e USING (store_id, entity_id)
       WHERE n.kind IN ('order', 'customer') AND split_part(e.type, '.', 1) = n.kind)
     UPDATE events e SET erased_at = now(),
       entity_id = CASE WHEN strpos(entity_id, '@') > 0 THEN e.id ELSE entity_id END,
       body = substring(body FOR position(',"data":'::bytea IN body) + 7) || '{}}'::bytea
     FROM chosen c WHERE (e.id, e.accepted_at) = (c.id, c.accepted_at) AND e.erased_at IS NULL
     RETURNING e.id, e.accepted_at`,
    columnsOf(events),
  );
}

/** Takes the request bodies and answers out of these events' attempts. */
export async function forgetExchanges(transaction: Queryable, events: readonly EventKey[]): Promise<void> {
  await transaction.rows(
    `UPDATE deliveries d SET steps = (
       SELECT jsonb_agg(step #- '{attempt,response}' #- '{attempt,request_body}' ORDER BY place)
       FROM jsonb_array_elements(d.steps) WITH ORDINALITY AS steps(step, place))
     FROM (SELECT * FROM ${KEYS}) e WHERE ${OF_EVENT} AND d.steps @? ${EXCHANGED}`,
    columnsOf(events),
  );
}

/** Ends these events' deliveries, and takes their bodies out of the backlog. */
export async function stopDeliveries(transaction: Queryable, events: readonly EventKey[]): Promise<void> {
  const keys = await transaction.rows<DeliveryKey>(
    `SELECT d.accepted_at, d.event_id, d.endpoint_id FROM (SELECT * FROM ${KEYS}) e JOIN deliveries d ON ${OF_EVENT} WHERE ${IS_LIVE}`,
    columnsOf(events),
  );
  await cancelDeliveries(transaction, keys, 'erased');

  // A row can reach the backlog before its delivery is logged, or after it was cancelled.
  const held = `${KEYS} JOIN events e USING (id, accepted_at)`;
  const strays = await transaction.rows<{ endpoint_id: string }>(
    `SELECT b.endpoint_id FROM ${held} JOIN backlog b ON ${HELD_FOR_EVENT}`,
    columnsOf(events),
  );
  if (strays.length === 0) return;
  const endpointIds = strays.map(({ endpoint_id }) => endpoint_id);
  await lockOrdering(transaction, endpointIds);
  const removed = await transaction.rows<{ endpoint_id: string; entity: string }>(
    `DELETE FROM backlog b USING ${held} WHERE ${HELD_FOR_EVENT} AND b.endpoint_id = ANY($3) RETURNING b.endpoint_id, b.entity`,
    [...columnsOf(events), endpointIds],
  );
  await promoteHeads(transaction, removed);
}

/** Erased events that have got a step or a backlog row since, from a record that was still in Kafka. */
export function erasedWithRemains(database: Queryable, since: Date): Promise<EventKey[]> {
  return database.rows(
    `SELECT id, accepted_at FROM events e WHERE erased_at > $1
       AND (EXISTS (SELECT FROM deliveries d WHERE ${OF_EVENT} AND (${IS_LIVE} OR d.steps @? ${EXCHANGED}) OFFSET 0)
         OR EXISTS (SELECT FROM backlog b WHERE ${HELD_FOR_EVENT} OFFSET 0))
     LIMIT 500`,
    [since],
  );
}

export interface StoredInput {
  id: string;
  store_id: string | null;
  headers: Record<string, string>;
  value: Buffer;
}

/** `unplaced` adds those whose store is not known, which may be anyone's. */
export function rejectedAfter(
  database: Queryable,
  storeIds: string[] | null,
  unplaced: boolean,
  id: string,
  limit: number,
): Promise<StoredInput[]> {
  return database.rows(
    `SELECT id, store_id, headers, value FROM rejected r
     WHERE id > $3 AND erased_at IS NULL AND ($1::text[] IS NULL OR store_id = ANY($1)
       OR $2 AND NOT EXISTS (SELECT FROM stores s WHERE s.id = r.store_id COLLATE "default"))
     ORDER BY id LIMIT $4`,
    [storeIds, unplaced, id, limit],
  );
}

/** The row stays, so that reading the topic again does not bring the record back. */
export async function emptyRejected(transaction: Queryable, ids: readonly string[]): Promise<void> {
  await transaction.rows(
    `UPDATE rejected SET erased_at = now(), value = '', reason = 'Erased', headers = '{}' WHERE id = ANY($1)`,
    [ids],
  );
}
