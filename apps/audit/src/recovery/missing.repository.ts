import { DELIVERY_KEYS, isLeased, keyColumns, sameDelivery, type Queryable, type SeenDelivery } from '#database';

export const SUSPECTS_AT_ONCE = 10_000;
const MANY_OPEN = 1000;
/** Audit writes a delivery's first row within seconds of its event, which is far fewer events than this. */
const LATEST_EVENTS = 50_000;

/** SQL: Postgres has no place where the delivery `d` waits. */
const NOT_IN_POSTGRES = `NOT EXISTS (SELECT FROM backlog b WHERE ${sameDelivery('b', 'd')} OFFSET 0)
  AND NOT EXISTS (SELECT FROM commands c WHERE ${sameDelivery('c', 'd')} OFFSET 0) AND NOT ${isLeased('d')}`;
/** The events of one request have one time of acceptance. */
const IN_EVENT_ORDER =
  'd.accepted_at, (SELECT seq FROM events e WHERE (e.id, e.accepted_at) = (d.event_id, d.accepted_at))';
const OPEN_SINCE = `status IN ('pending', 'held', 'retrying') AND updated_at < $1`;
const HAS_ENDPOINT = 'd.endpoint_id IN (SELECT id FROM endpoints)';

export async function hasManyOpen(database: Queryable, before: Date): Promise<boolean> {
  const rows = await database.rows(`SELECT FROM deliveries WHERE ${OPEN_SINCE} OFFSET ${MANY_OPEN} LIMIT 1`, [before]);
  return rows.length > 0;
}

/** Open deliveries that were due before a time, and that can only be in Kafka or in a process. Oldest first. */
export const findOverdue = (database: Queryable, dueBefore: Date): Promise<SeenDelivery[]> =>
  database.rows(
    `SELECT accepted_at, event_id, endpoint_id, sequence AS seen FROM deliveries d
     WHERE ${OPEN_SINCE} AND ${HAS_ENDPOINT} AND ${NOT_IN_POSTGRES}
       AND NOT jsonb_path_exists(steps, '$[*] ? (@.sequence == $current && @.next_attempt_at >= $due)',
         jsonb_build_object('current', sequence, 'due', $2::bigint))
     ORDER BY ${IN_EVENT_ORDER} LIMIT ${SUSPECTS_AT_ONCE}`,
    [dueBefore, dueBefore.getTime()],
  );

export async function readLatestSeq(database: Queryable): Promise<number> {
  const [row] = await database.rows<{ seq: number }>('SELECT coalesce(max(seq), 0) AS seq FROM events');
  return row!.seq;
}

/** Deliveries that only their event knows of, among the events up to `seq` that an audit process may have died over. */
export const findUnwritten = (database: Queryable, seq: number): Promise<SeenDelivery[]> =>
  database.rows(
    `SELECT d.*, 0 AS seen FROM (
       SELECT accepted_at, id AS event_id, unnest(endpoint_ids) COLLATE "C" AS endpoint_id FROM events
       WHERE seq BETWEEN $1::bigint - ${LATEST_EVENTS} AND $1
         AND accepted_at > (SELECT accepted_at FROM events WHERE seq <= $1 ORDER BY seq DESC LIMIT 1) - interval '1 minute') d
     WHERE NOT EXISTS (SELECT FROM deliveries written WHERE ${sameDelivery('written', 'd')} OFFSET 0)
       AND ${HAS_ENDPOINT} AND ${NOT_IN_POSTGRES}
     ORDER BY ${IN_EVENT_ORDER} LIMIT ${SUSPECTS_AT_ONCE}`,
    [seq],
  );

/** Those that still have no place in Postgres, and for which the log has no newer step. */
export async function findUnmoved(database: Queryable, suspects: readonly SeenDelivery[]): Promise<SeenDelivery[]> {
  const rows = await database.rows<{ index: number }>(
    `SELECT index FROM (SELECT k.*, row_number() OVER () AS index FROM ${DELIVERY_KEYS}) d
       JOIN unnest($4::bigint[]) WITH ORDINALITY s(seen, index) USING (index)
     WHERE ${NOT_IN_POSTGRES} AND seen = coalesce((SELECT sequence FROM deliveries logged WHERE ${sameDelivery('logged', 'd')}), 0)
     ORDER BY index`,
    [...keyColumns(suspects), suspects.map(({ seen }) => seen)],
  );
  return rows.map(({ index }) => suspects[index - 1]!);
}
