import { inFirstRun, timeOf, type Statement } from '#database';

/**
 * SQL: when a row that waits for nothing is due, so that the oldest goes first. `now` is delivery's time in
 * milliseconds: with ingest's or Postgres's, a clock that is ahead would keep the row waiting.
 */
export const dueByAge = (now: string): string => `least(accepted_at, ${timeOf(now)})`;

/** SQL: an entity as `entity_positions` names it. A position outlives an erasure, so it must hold no email address. */
export const positionKey = (entity: string): string =>
  `CASE WHEN strpos(${entity}, '@') > 0 THEN encode(sha256(convert_to(${entity}, 'UTF8')), 'hex') ELSE ${entity} END`;

/** SQL: whether the backlog has an ordered row of the endpoint and entity of `row`. */
export const hasRowsOfEntity = (row: string): string => `EXISTS (
  SELECT FROM backlog ahead WHERE ahead.ordered AND ahead.endpoint_id = ${row}.endpoint_id AND ahead.entity = ${row}.entity OFFSET 0)`;

/** SQL: whether `row` repeats what its entity is already past. The time guards against offsets that Kafka has used again. */
export const isPassed = (row: string): string => `EXISTS (
  SELECT FROM entity_positions p WHERE p.endpoint_id = ${row}.endpoint_id AND p.entity = ${positionKey(`${row}.entity`)}
    AND p.topic_offset >= ${row}.topic_offset AND p.accepted_at >= ${row}.accepted_at OFFSET 0)`;

/** Whoever adds, changes or removes ordered rows of an endpoint takes this first, so that each entity always has one head. */
export function lockOrdering(endpointIds: Iterable<string>): Statement[] {
  const ids = [...new Set(endpointIds)];
  if (ids.length === 0) return [];
  const text = `SELECT pg_advisory_xact_lock(hashtext('cartwire.ordering'), lock)
     FROM (SELECT DISTINCT hashtext(id) & 63 AS lock FROM unnest($1::text[]) id ORDER BY 1) locks`;
  return [{ text, values: [ids] }];
}

/** Lets the first event of each of these entities go, if it was behind one that has left. Returns the endpoint of each. */
export function promoteHeads(entities: readonly { endpoint_id: string; entity: string }[]): Statement[] {
  if (entities.length === 0) return [];
  // By their age, replays and backfills would keep the live events of other entities waiting.
  const text = `UPDATE backlog SET state = 'waiting', due_at = CASE WHEN ${inFirstRun('sequence')} THEN ${dueByAge('$3')} ELSE ${timeOf('$3')} END
     WHERE state = 'behind' AND ctid = ANY (ARRAY(
       SELECT (SELECT ctid FROM backlog b WHERE b.ordered AND b.endpoint_id = e.endpoint_id AND b.entity = e.entity
               ORDER BY place LIMIT 1)
       FROM unnest($1::text[], $2::text[]) e(endpoint_id, entity)))
     RETURNING endpoint_id`;
  return [
    {
      text,
      values: [entities.map(({ endpoint_id }) => endpoint_id), entities.map(({ entity }) => entity), Date.now()],
    },
  ];
}

/** Tells the owners of these endpoints, when the transaction commits, that rows are waiting. */
export function announceBacklog(endpointIds: Iterable<string>): Statement[] {
  const text = `SELECT pg_notify('backlog', id) FROM unnest($1::text[]) id`;
  return [{ text, values: [[...new Set(endpointIds)]] }];
}
