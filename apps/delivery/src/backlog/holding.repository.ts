import { randomUUID } from 'node:crypto';
import type { CarriedEvent, Delivery } from '#contracts';
import { Bodies, timeOf, type Database } from '#database';
import { announceBacklog, dueByAge, hasRowsOfEntity, isPassed, lockOrdering } from './ordering.repository.js';

/** A body from this size on is stored once for all the rows of an insert. */
const SHARED_BYTES = 4096;

const BODY = 'substring($2::bytea FROM body_at FOR body_length)';

const INSERT = `
  WITH given AS (
    SELECT *, ${timeOf('accepted')} AS accepted_at
    FROM json_to_recordset($1) AS r(index integer, accepted float8, due float8, sequence bigint, topic_offset bigint,
      topic_partition integer, failures integer, ordered boolean, unfiltered boolean, fault text,
      endpoint_id text COLLATE "C", event_id text, type text, store_id text, entity text COLLATE "C", source_id text,
      traceparent text, body_id uuid, body_at integer, body_length integer)
  ),
  shared AS (
    INSERT INTO backlog_bodies SELECT body_id, ${BODY}
    FROM (SELECT DISTINCT body_id, body_at, body_length FROM given WHERE body_id IS NOT NULL) bodies
  ),
  fresh AS (
    SELECT *, NOT ordered OR row_number() OVER (PARTITION BY endpoint_id, entity, ordered ORDER BY index) = 1
        AND NOT ${hasRowsOfEntity('r')} AS may_go
    FROM given r
    WHERE NOT ordered OR NOT ${isPassed('r')}
    ORDER BY index
  )
  INSERT INTO backlog (accepted_at, state, due_at, sequence, topic_offset, topic_partition, failures, ordered, unfiltered,
    fault, endpoint_id, event_id, type, store_id, entity, source_id, traceparent, body_id, body)
  SELECT accepted_at, CASE WHEN may_go THEN 'waiting' ELSE 'behind' END,
    CASE WHEN may_go THEN coalesce(${timeOf('due')}, ${dueByAge('$3')}) END,
    sequence, topic_offset, topic_partition, failures, ordered, unfiltered, fault, endpoint_id, event_id, type, store_id,
    entity, source_id, traceparent, body_id, CASE WHEN body_id IS NULL THEN ${BODY} END
  FROM fresh
  ON CONFLICT (endpoint_id, accepted_at, event_id) DO NOTHING`;

/** Adds deliveries to the backlog, in their order. Adding one again changes nothing. */
export async function holdDeliveries(database: Database, deliveries: readonly Delivery[]): Promise<void> {
  const bodies = new Bodies();
  const stored = new Map<CarriedEvent, { at: number; id?: string }>();
  for (const { event } of deliveries) {
    const known = stored.get(event);
    if (!known) stored.set(event, { at: bodies.add(event.body) });
    else if (event.body.length >= SHARED_BYTES) known.id ??= randomUUID();
  }
  const rows = deliveries.map(({ event, ...delivery }, index) => ({
    index,
    accepted: event.accepted_at,
    // A retry that is held is past its time, and takes its turn by age like the others.
    due: delivery.fault && delivery.due_at,
    sequence: delivery.sequence,
    topic_offset: event.offset,
    topic_partition: event.partition,
    failures: delivery.failures,
    ordered: delivery.ordered ?? false,
    unfiltered: delivery.unfiltered ?? false,
    fault: delivery.fault,
    endpoint_id: delivery.endpoint_id,
    event_id: event.id,
    type: event.type,
    store_id: event.store_id,
    entity: event.entity,
    source_id: event.source_id,
    traceparent: event.traceparent,
    body_id: stored.get(event)!.id,
    body_at: stored.get(event)!.at,
    body_length: event.body.length,
  }));
  const endpointsOf = (some: typeof rows) => some.map(({ endpoint_id }) => endpoint_id);
  await database.prepared.transaction([
    ...lockOrdering(endpointsOf(rows.filter(({ ordered }) => ordered))),
    { text: INSERT, values: [JSON.stringify(rows), bodies.parameter, Date.now()] },
    ...announceBacklog(endpointsOf(rows)),
  ]);
}
