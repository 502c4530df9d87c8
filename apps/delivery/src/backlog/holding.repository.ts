import type { Delivery } from '#contracts';
import { announceBacklog, Bodies, lockOrdering, timeOf, type Database } from '#database';

const INSERT = `
  INSERT INTO backlog AS b (accepted_at, due_at, sequence, topic_offset, topic_partition, failures, ordered,
    endpoint_id, event_id, type, store_id, entity, source_id, traceparent, body)
  SELECT accepted_at,
    CASE WHEN NOT ordered OR first_of_entity AND NOT EXISTS (
      SELECT FROM backlog ahead WHERE ahead.ordered AND ahead.endpoint_id = r.endpoint_id AND ahead.entity = r.entity OFFSET 0)
    THEN least(accepted_at, date_trunc('milliseconds', now())) END,
    sequence, topic_offset, topic_partition, failures, ordered, endpoint_id, event_id, type, store_id, entity, source_id,
    traceparent, substring($2::bytea FROM body_at FOR body_length)
  FROM (
    SELECT *, row_number() OVER (PARTITION BY endpoint_id, entity, ordered ORDER BY index) = 1 AS first_of_entity
    FROM (
      SELECT *, ${timeOf('accepted')} AS accepted_at
      FROM json_to_recordset($1) AS r(index integer, accepted float8, sequence bigint, topic_offset bigint, topic_partition integer,
        failures integer, ordered boolean, endpoint_id text COLLATE "C", event_id text, type text, store_id text,
        entity text COLLATE "C", source_id text, traceparent text, body_at integer, body_length integer)) r
    -- A repeat of what its entity is already past. The time guards against offsets that began again on a new cluster.
    WHERE NOT ordered OR NOT EXISTS (
      SELECT FROM entity_positions p WHERE p.endpoint_id = r.endpoint_id AND p.entity = r.entity
        AND p.topic_offset >= r.topic_offset AND p.accepted_at >= r.accepted_at OFFSET 0)
    ORDER BY index) r
  ON CONFLICT (endpoint_id, accepted_at, event_id) DO NOTHING`;

/** Adds deliveries to the backlog, in their order. Adding one again changes nothing. */
export function holdDeliveries(database: Database, deliveries: readonly Delivery[]): Promise<void> {
  const bodies = new Bodies();
  const rows = deliveries.map(({ event, endpoint_id, sequence, failures, ordered = false }, index) => ({
    index,
    accepted: event.accepted_at,
    sequence,
    topic_offset: event.offset,
    topic_partition: event.partition,
    failures,
    ordered,
    endpoint_id,
    event_id: event.id,
    type: event.type,
    store_id: event.store_id,
    entity: event.entity,
    source_id: event.source_id,
    traceparent: event.traceparent,
    body_at: bodies.add(event.body),
    body_length: event.body.length,
  }));
  const endpointsOf = (some: typeof rows) => some.map(({ endpoint_id }) => endpoint_id);
  return database.transaction(async (transaction) => {
    await lockOrdering(transaction, endpointsOf(rows.filter(({ ordered }) => ordered)));
    await transaction.rows(INSERT, [JSON.stringify(rows), bodies.parameter]);
    await announceBacklog(transaction, endpointsOf(rows));
  });
}
