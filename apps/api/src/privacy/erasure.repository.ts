import type { DeliveryStatus, ErasureWork } from '#contracts';
import { sameDelivery, type DeliveryKey, type Queryable } from '#database';
import { Conditions } from '../storage/conditions.js';
import { PAGE_BYTES } from '../storage/log.js';
import { limitToSlice, type LogSlice } from '../storage/search-index.service.js';

export interface EventKey {
  id: string;
  accepted_at: Date;
}

export interface LoggedEvent extends EventKey {
  type: string;
  store_id: string;
  /** Null also for a source that has been deleted. */
  source_id: string | null;
  entity_id: string;
  erased_at: Date | null;
  body: Buffer;
  /** The bodies, answers and errors of its deliveries, where they were asked for. */
  exchanged: string[];
}

const liveSource = (row: string) =>
  `(SELECT s.id FROM sources s WHERE s.id = ${row}.source_id COLLATE "C" AND s.deleted_at IS NULL) AS source_id`;

const EXCHANGED = `ARRAY(
  SELECT DISTINCT text FROM deliveries d, jsonb_array_elements(d.steps) step,
    unnest(ARRAY[step#>>'{attempt,response}', step#>>'{attempt,request_body}', step->>'error']) text
  WHERE d.event_id = e.id AND d.accepted_at = e.accepted_at AND text <> '')`;

/** As in the index `personal_exchanges`, which Postgres uses only for this very condition. */
const MAY_NAME_SOMEBODY = `steps @? '$[*] ? (${['attempt.response', 'attempt.request_body', 'error']
  .map((text) => `@.${text} like_regex "@|%40|&#|u0040|customer" flag "i"`)
  .join(' || ')})'`;

const COLUMNS = `id, accepted_at, type, store_id, ${liveSource('e')}, entity_id, erased_at, body`;

/** The first events of a slice, and fewer where their bodies are large. `last` is how far the slice has been read. */
export async function eventsIn(
  database: Queryable,
  storeIds: string[] | null,
  slice: LogSlice,
  limit: number,
): Promise<{ events: LoggedEvent[]; last: number }> {
  const where = new Conditions().among('store_id', storeIds);
  const order = limitToSlice(where, 'events', slice);
  const events = await database.rows<LoggedEvent & { seq: number; found: number }>(
    `SELECT ${COLUMNS}, seq, found, '{}'::text[] AS exchanged
     FROM (SELECT *, count(*) OVER () AS found, sum(octet_length(body)) OVER (ORDER BY seq) - octet_length(body) AS bytes_before
           FROM (SELECT * FROM events WHERE ${where.sql} ORDER BY ${order} LIMIT ${where.param(limit)}) page) e
     WHERE bytes_before < ${PAGE_BYTES} ORDER BY seq`,
    where.values,
  );
  const { seq, found = 0 } = events.at(-1) ?? {};
  return { events, last: found === limit || found > events.length ? seq! : slice.last };
}

/** The events of the next deliveries whose exchanges may name anybody, and whether those match a pattern. */
export function personalExchangesAfter(
  database: Queryable,
  storeIds: string[] | null,
  after: { id: string; accepted_at: string } | null,
  { pattern, limit }: { pattern: string; limit: number },
): Promise<(EventKey & { matches: boolean; deliveries: number })[]> {
  const where = new Conditions()
    .among('store_id', storeIds)
    .add('accepted_at >= ? AND (accepted_at, event_id) > (?, ?)', after?.accepted_at, after?.accepted_at, after?.id);
  return database.rows(
    `SELECT accepted_at, event_id AS id, bool_or(steps::text ~* ${where.param(pattern)}) AS matches, count(*) AS deliveries
     FROM (SELECT accepted_at, event_id, steps FROM deliveries WHERE ${MAY_NAME_SOMEBODY} AND ${where.sql}
           ORDER BY 1, 2 LIMIT ${where.param(limit)}) page
     GROUP BY 1, 2 ORDER BY 1, 2`,
    where.values,
  );
}

export const withExchanges = (database: Queryable, events: readonly EventKey[]): Promise<LoggedEvent[]> =>
  database.rows(
    `SELECT ${COLUMNS}, ${EXCHANGED} AS exchanged
     FROM unnest($1::text[], $2::timestamptz[]) given(id, accepted_at) JOIN events e USING (id, accepted_at)`,
    [events.map(({ id }) => id), events.map(({ accepted_at }) => accepted_at)],
  );

/** Every delivery of these events, also those that have no step yet. */
export function deliveriesOf(
  database: Queryable,
  events: readonly EventKey[],
): Promise<(DeliveryKey & { status: DeliveryStatus })[]> {
  return database.rows(
    `SELECT k.*, coalesce((SELECT status FROM deliveries d WHERE ${sameDelivery('d', 'k')}), 'pending') AS status
     FROM (SELECT accepted_at, id AS event_id, unnest(endpoint_ids) AS endpoint_id
           FROM unnest($1::text[], $2::timestamptz[]) given(id, accepted_at) JOIN events USING (id, accepted_at)) k`,
    [events.map(({ id }) => id), events.map(({ accepted_at }) => accepted_at)],
  );
}

/** How many records of a request audit has carried out. */
export async function countErased(database: Queryable, requestId: string): Promise<number> {
  const [row] = await database.rows<{ count: number }>('SELECT count(*) FROM erasures WHERE request_id = $1', [
    requestId,
  ]);
  return row!.count;
}

export interface StoredInput {
  id: string;
  rejected_at: Date;
  store_id: string | null;
  source_id: string | null;
  /** Whether its store exists. */
  is_placed: boolean;
  headers: Record<string, string>;
  value: Buffer;
}

/** `unplaced` adds those whose store is not known: they name none that exists, or their source fills several. */
export function rejectedAfter(
  database: Queryable,
  { storeIds, unplaced }: ErasureWork,
  id: string,
  limit: number,
): Promise<StoredInput[]> {
  return database.rows(
    `SELECT id, rejected_at, store_id, ${liveSource('r')}, is_placed, headers, value
     FROM rejected r, LATERAL (SELECT EXISTS (SELECT FROM stores s WHERE s.id = r.store_id COLLATE "default") AS is_placed) store
     WHERE id > $3 AND erased_at IS NULL AND ($1::text[] IS NULL OR store_id = ANY($1) OR $2 AND (NOT is_placed
       OR source_id IN (SELECT s.id COLLATE "C" FROM sources s, jsonb_each_text(s.options->'store_map') m WHERE m.value = ANY($1))))
     ORDER BY id LIMIT $4`,
    [storeIds, unplaced, id, limit],
  );
}
