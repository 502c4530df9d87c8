import { isLeased, timeOf, type Queryable } from '#database';

/** A backfilled event of an ordered endpoint, whose row has just been added at the end of its entity. */
export interface AddedHistory {
  endpoint_id: string;
  entity: string;
  accepted_at: number;
}

// The rows trade their places among themselves. One that is moved back is no longer its entity's head.
const REORDER = `
  WITH ranked AS (
    SELECT b.*, row_number() OVER (entities ORDER BY accepted_at, topic_offset, place) AS by_age,
      row_number() OVER (entities ORDER BY place) AS by_place
    FROM (SELECT endpoint_id, entity, ${timeOf('min(accepted_at)')} AS since
          FROM json_to_recordset($1) AS r(endpoint_id text, entity text, accepted_at float8) GROUP BY 1, 2) added,
      LATERAL (SELECT endpoint_id, entity, accepted_at, event_id, topic_offset, place FROM backlog b
        WHERE b.ordered AND b.endpoint_id = added.endpoint_id AND b.entity = added.entity AND b.accepted_at >= added.since
          AND b.state <> 'withdrawn' AND b.place NOT IN (SELECT unnest($2::bigint[])) AND NOT ${isLeased('b')} OFFSET 0) b
    WINDOW entities AS (PARTITION BY b.endpoint_id, b.entity)),
  moved AS MATERIALIZED (
    SELECT * FROM (
      SELECT endpoint_id, accepted_at, event_id, place,
        nth_value(place, by_age::integer) OVER (PARTITION BY endpoint_id, entity ORDER BY by_place
          ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS new_place
      FROM ranked) placed
    WHERE new_place <> place)
  UPDATE backlog b SET place = new_place, due_at = NULL, state = CASE WHEN state = 'dead_letter' THEN state ELSE 'behind' END
  FROM moved m
  WHERE b.ctid = (SELECT ctid FROM backlog k WHERE (k.endpoint_id, k.accepted_at, k.event_id) = (m.endpoint_id, m.accepted_at, m.event_id))`;

/**
 * Puts backfilled rows ahead of the later events of their entities, but for those that are `taken` or leased.
 * Call it under `lockOrdering`, and promote the heads afterwards.
 */
export async function putHistoryFirst(
  transaction: Queryable,
  added: readonly AddedHistory[],
  taken: ReadonlySet<number>,
): Promise<void> {
  if (added.length > 0) await transaction.rows(REORDER, [JSON.stringify(added), `{${[...taken].join()}}`]);
}
