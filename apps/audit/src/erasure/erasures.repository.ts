import type { ErasureRecord } from '#contracts';
import { sameDelivery, timeOf, type Queryable, type SeenDelivery } from '#database';

const BATCH = 500;

export async function addErasures(transaction: Queryable, records: readonly ErasureRecord[]): Promise<void> {
  // One statement cannot change a row twice.
  const distinct = new Map<string, ErasureRecord>();
  for (const record of records) {
    const key = `${record.target} ${record.id} ${record.stored_at}`;
    const spans = record.spans && [...(distinct.get(key)?.spans ?? []), ...record.spans];
    distinct.set(key, { ...record, spans });
  }
  await transaction.rows(
    `INSERT INTO erasures AS kept (target, id, stored_at, request_id, spans)
     SELECT target, id, ${timeOf('stored_at')}, request_id, spans
     FROM json_to_recordset($1) AS r(target text, id text, stored_at float8, request_id text, spans integer[]) ORDER BY 1, 2, 3
     ON CONFLICT (target, id, stored_at) DO UPDATE
     SET request_id = excluded.request_id, spans = kept.spans || excluded.spans, erased_at = now()`,
    [JSON.stringify([...distinct.values()])],
  );
}

/** Deliveries of erased events that have not ended or have a row in the backlog, and that no command is about to end. */
export const findRemainingDeliveries = (database: Queryable): Promise<SeenDelivery[]> =>
  database.rows(
    `SELECT k.*, greatest(d.sequence, b.sequence) AS seen
     FROM erasures x, LATERAL (
         SELECT accepted_at, id AS event_id, unnest(endpoint_ids) AS endpoint_id FROM events
         WHERE (id, accepted_at) = (x.id, x.stored_at) OFFSET 0) k
       LEFT JOIN LATERAL (SELECT sequence, status FROM deliveries d WHERE ${sameDelivery('d', 'k')} LIMIT 1) d ON true
       LEFT JOIN LATERAL (SELECT sequence, state FROM backlog b WHERE ${sameDelivery('b', 'k')} LIMIT 1) b ON true
     WHERE x.target = 'event' AND (d.status NOT IN ('delivered', 'cancelled') OR b.state <> 'withdrawn')
       AND NOT EXISTS (SELECT FROM commands c WHERE ${sameDelivery('c', 'k')} OFFSET 0)
     LIMIT ${BATCH}`,
  );
