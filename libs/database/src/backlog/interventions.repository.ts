// What people do to deliveries. Each function runs inside the caller's transaction.
import { END_PLACES, RUN_LENGTH } from '#contracts';
import type { Queryable } from '../database.js';
import { announceBacklog, lockOrdering, promoteHeads } from './ordering.repository.js';

/** The primary key of a row of `deliveries`. */
export interface DeliveryKey {
  accepted_at: Date;
  event_id: string;
  endpoint_id: string;
}

interface Touched {
  endpoint_id: string;
  entity: string;
  ordered: boolean | null;
}

const KEYS = 'unnest($1::timestamptz[], $2::text[], $3::text[]) k(accepted_at, event_id, endpoint_id)';
const columnsOf = (keys: readonly DeliveryKey[]) => [
  keys.map(({ accepted_at }) => accepted_at),
  keys.map(({ event_id }) => event_id),
  keys.map(({ endpoint_id }) => endpoint_id),
];
const sameKey = (a: string, b: string) =>
  `(${a}.accepted_at, ${a}.event_id, ${a}.endpoint_id) = (${b}.accepted_at, ${b}.event_id, ${b}.endpoint_id)`;

/** The SET list that gives the delivery `d` a step at a place counted from the start of its current run. */
function step(status: string, reason: string, place: number): string {
  const sequence = `d.sequence - d.sequence % ${RUN_LENGTH} + ${place}`;
  return `status = '${status}', sequence = ${sequence}, updated_at = now(), steps = d.steps || jsonb_build_object(
    'sequence', ${sequence}, 'status', '${status}', 'reason', '${reason}', 'at', floor(extract(epoch FROM now()) * 1000))`;
}

async function intervene(transaction: Queryable, keys: readonly DeliveryKey[], statement: string): Promise<number> {
  const endpointIds = keys.map(({ endpoint_id }) => endpoint_id);
  await lockOrdering(transaction, endpointIds);
  const touched = await transaction.rows<Touched>(statement, columnsOf(keys));
  await promoteHeads(
    transaction,
    touched.filter(({ ordered }) => ordered),
  );
  await announceBacklog(transaction, endpointIds);
  return touched.length;
}

/**
 * Puts deliveries into the backlog under a new run, which supersedes a waiting retry. Gives how many.
 * It passes over those that are waiting to be sent anyway, erased events and deleted endpoints.
 */
export const replayDeliveries = (transaction: Queryable, keys: readonly DeliveryKey[]): Promise<number> =>
  intervene(
    transaction,
    keys,
    `WITH replayed AS (
       UPDATE deliveries d SET ${step('held', 'replay', RUN_LENGTH)}
       FROM ${KEYS}
         JOIN events e ON (e.id, e.accepted_at) = (k.event_id, k.accepted_at) AND e.erased_at IS NULL
         JOIN endpoints p ON p.id = k.endpoint_id AND p.deleted_at IS NULL
       WHERE ${sameKey('d', 'k')} AND d.status NOT IN ('pending', 'held')
       RETURNING e.*, d.endpoint_id, d.sequence, coalesce(p.options->>'ordering' = 'entity', false) AS ordered)
     INSERT INTO backlog AS b (accepted_at, due_at, sequence, topic_offset, topic_partition, failures, ordered,
       endpoint_id, event_id, type, store_id, entity, source_id, traceparent, body)
     SELECT accepted_at, CASE WHEN NOT ordered THEN date_trunc('second', now()) END, sequence, topic_offset, topic_partition, 0, ordered,
       endpoint_id, id, type, store_id, store_id || '/' || split_part(type, '.', 1) || '/' || entity_id,
       source_id, traceparent, body
     FROM replayed ORDER BY seq
     ON CONFLICT (endpoint_id, accepted_at, event_id) DO UPDATE
       SET sequence = excluded.sequence, failures = 0, held_at = now(), due_at = CASE WHEN NOT b.ordered THEN b.accepted_at END
     RETURNING endpoint_id, entity, ordered`,
  );

/** Ends deliveries that are not delivered, and takes them out of the backlog. A waiting retry is dropped when it is due. */
export const cancelDeliveries = (
  transaction: Queryable,
  keys: readonly DeliveryKey[],
  reason: 'discarded' | 'erased' | 'endpoint_deleted',
): Promise<number> =>
  intervene(
    transaction,
    keys,
    `WITH cancelled AS (
       UPDATE deliveries d SET ${step('cancelled', reason, END_PLACES.cancelled)}
       FROM ${KEYS} WHERE ${sameKey('d', 'k')} AND d.status NOT IN ('delivered', 'cancelled')
       RETURNING k.*),
     removed AS (
       DELETE FROM backlog b USING cancelled c WHERE ${sameKey('b', 'c')}
       RETURNING c.*, b.entity, b.ordered)
     SELECT endpoint_id, entity, ordered FROM cancelled LEFT JOIN removed USING (accepted_at, event_id, endpoint_id)`,
  );
