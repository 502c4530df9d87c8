import { timeOf, type Queryable, type Statement } from '#database';
import type { DeliveryState } from '../state/delivery-state.js';
import { dueByAge, lockOrdering, positionKey, promoteHeads } from './ordering.repository.js';

/** A row's next state. It applies only if the row still has the sequence that it was read with. */
export interface RowChange {
  endpointId: string;
  eventId: string;
  entity: string;
  from: Pick<DeliveryState, 'sequence' | 'ordered'>;
  to: DeliveryState;
  unfiltered: boolean;
  /** For a direct task that has ended, its event's offset. Its entity's position is stored though there is no row. */
  directOffset?: number;
}

const CHANGES = `json_to_recordset($1) AS f(endpoint_id text, accepted float8, event_id text, taken bigint, state text,
  sequence bigint, failures integer, ordered boolean, unfiltered boolean, due float8, fault text,
  entity text, direct_offset bigint)`;
const STILL_AS_TAKEN = `b.ctid = (SELECT ctid FROM backlog k WHERE (k.endpoint_id, k.accepted_at, k.event_id) = (f.endpoint_id, ${timeOf('f.accepted')}, f.event_id))
  AND b.sequence = f.taken`;

// A position is the offset and time of one event. Kafka can use offsets again, so neither alone says which is later.
const REMOVE = `
  WITH f AS MATERIALIZED (SELECT * FROM ${CHANGES}),
  removed AS (DELETE FROM backlog b USING f WHERE ${STILL_AS_TAKEN}
    RETURNING b.endpoint_id, b.entity, b.ordered, accepted_at, topic_offset, place),
  passed AS (
    SELECT endpoint_id, entity, accepted_at, topic_offset, place FROM removed WHERE ordered
    UNION ALL
    SELECT endpoint_id, entity, ${timeOf('accepted')}, direct_offset, 0 FROM f WHERE direct_offset IS NOT NULL)
  INSERT INTO entity_positions AS p
  SELECT DISTINCT ON (endpoint_id, entity) accepted_at, topic_offset, endpoint_id, ${positionKey('entity')} FROM passed
  ORDER BY endpoint_id, entity, place DESC
  ON CONFLICT (endpoint_id, entity) DO UPDATE SET topic_offset = excluded.topic_offset, accepted_at = excluded.accepted_at
    WHERE excluded.topic_offset > p.topic_offset OR excluded.accepted_at > p.accepted_at`;

// Another process may have stored a direct task behind a row that came meanwhile. It stays there until `promoteHeads`
// makes it the head, and is then due at once.
const STAYS_BEHIND = `b.state = 'behind' AND f.ordered AND f.state IN ('waiting', 'store_paused')`;

// Only a command withdraws a row, and that may be an erasure.
const UPDATE = `
  UPDATE backlog b SET state = CASE WHEN ${STAYS_BEHIND} THEN b.state ELSE f.state END,
    sequence = f.sequence, failures = f.failures, ordered = f.ordered,
    unfiltered = f.unfiltered, fault = f.fault,
    due_at = CASE WHEN f.state = 'waiting' AND NOT (${STAYS_BEHIND}) THEN coalesce(${timeOf('f.due')}, ${dueByAge('$2')}) END,
    body = CASE WHEN f.state = 'withdrawn' THEN '' ELSE body END,
    body_id = CASE WHEN f.state <> 'withdrawn' THEN body_id END
  FROM ${CHANGES} WHERE ${STILL_AS_TAKEN}`;

const jsonOf = (changes: readonly RowChange[]): string =>
  JSON.stringify(
    changes.map(({ endpointId, eventId, entity, from, to, unfiltered, directOffset }) => ({
      endpoint_id: endpointId,
      accepted: to.acceptedAt,
      event_id: eventId,
      taken: from.sequence,
      state: to.name,
      sequence: to.sequence,
      failures: to.failures,
      ordered: to.ordered,
      unfiltered,
      due: to.dueAt,
      fault: to.fault,
      entity: directOffset === undefined ? undefined : entity,
      direct_offset: directOffset,
    })),
  );

/**
 * Run these in one transaction, so that an entity's position is stored before its next event can be taken.
 * The last one returns the endpoint of each row that may now go.
 */
export function changeRows(changes: readonly RowChange[]): Statement[] {
  const removed = changes.filter(({ to }) => to.name === 'ended');
  const updated = changes.filter(({ to }) => to.name !== 'ended');
  const ordered = changes.filter(({ from }) => from.ordered);
  const entities = ordered
    .filter(({ to }) => to.name === 'ended' || !to.ordered)
    .map(({ endpointId, entity }) => ({ endpoint_id: endpointId, entity }));
  const statements = lockOrdering(ordered.map(({ endpointId }) => endpointId));
  if (removed.length > 0) statements.push({ text: REMOVE, values: [jsonOf(removed)] });
  if (updated.length > 0) statements.push({ text: UPDATE, values: [jsonOf(updated), Date.now()] });
  return [...statements, ...promoteHeads(entities)];
}

/** A shared body gets all its rows in the statement that makes it, so one that has none left is never needed again. */
export async function removeUnusedBodies(database: Queryable): Promise<void> {
  await database.rows(
    `DELETE FROM backlog_bodies WHERE id IN (
       SELECT id FROM backlog_bodies s WHERE NOT EXISTS (SELECT FROM backlog WHERE body_id = s.id OFFSET 0) FOR UPDATE SKIP LOCKED)`,
  );
}
