// What the API, delivery and audit share of a backfill.
import type { Queryable } from '../database.js';
import { DELIVERY_KEYS, keyColumns, type DeliveryKey } from './delivery-keys.js';
import { inFirstRun } from './runs.js';

/** In `backfill_entities`, every entity of the endpoint. */
export const ALL_ENTITIES = 0;

/** SQL: an entity as `backfill_entities` names it. */
export const entityHash = (entity: string): string => `hashtextextended(${entity} COLLATE "C", 0)`;

/** SQL: whether the job `j` may still add events to the backlog that are older than a row's. */
const isBehind = (row: string): string => `(j.id IN (SELECT job_id FROM commands WHERE step IS NULL)
  OR coalesce((j.position->>'after')::bigint, 0) < seq_of_event(${row}.event_id, ${row}.accepted_at))`;

/**
 * SQL: whether a row of the backlog has to wait for history of its entity that a backfill has yet to take up.
 * A live event waits for all of it. Any other waits until the job has read the log up to it, which merges backfills
 * that run at once: the rows of the job that is furthest behind never wait for another.
 */
export const awaitsHistory = (row: string): string => `(${row}.ordered AND EXISTS (
  SELECT FROM backfill_entities h JOIN jobs j ON j.id = h.job_id AND j.status = 'running'
  WHERE h.endpoint_id = ${row}.endpoint_id AND h.entity_hash IN (${ALL_ENTITIES}, ${entityHash(`${row}.entity`)})
    AND (${inFirstRun(`${row}.sequence`)} OR ${isBehind(row)}) OFFSET 0))`;

/**
 * Enters an endpoint among those of each event, which is how erasures, lists and the endpoint's key find a delivery.
 * Gives the ids of the events that did not list it yet. Of two callers at once, only one gets each.
 */
export async function addMatches(
  database: Queryable,
  endpointId: string,
  events: readonly Omit<DeliveryKey, 'endpoint_id'>[],
  { unfilteredIds = [], evenErased = false }: { unfilteredIds?: readonly string[]; evenErased?: boolean } = {},
): Promise<string[]> {
  const rows = await database.rows<{ id: string }>(
    `WITH locked AS MATERIALIZED (
       SELECT found.* FROM (SELECT * FROM ${DELIVERY_KEYS} ORDER BY accepted_at, event_id) k, LATERAL (
         SELECT id, accepted_at FROM events
         WHERE (id, accepted_at) = (k.event_id, k.accepted_at) AND $4::text <> ALL (endpoint_ids) AND ($6 OR erased_at IS NULL)
         FOR NO KEY UPDATE) found)
     UPDATE events e SET endpoint_ids = endpoint_ids || $4::text,
       unfiltered_ids = CASE WHEN e.id = ANY($5) THEN unfiltered_ids || $4::text ELSE unfiltered_ids END
     FROM locked WHERE (e.id, e.accepted_at) = (locked.id, locked.accepted_at) AND e.id = ANY($2) RETURNING e.id`,
    [
      ...keyColumns(events.map((event) => ({ ...event, endpoint_id: endpointId }))),
      endpointId,
      unfilteredIds,
      evenErased,
    ],
  );
  return rows.map(({ id }) => id);
}
