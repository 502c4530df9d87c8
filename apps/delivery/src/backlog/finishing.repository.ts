import { lockOrdering, promoteHeads, timeOf, type Database, type Queryable } from '#database';
import type { BacklogJob } from '../lanes/job.js';

/** The `due_at` of a row whose store is paused, out of the way of the endpoint's other stores. */
const PARKED = '9999-01-01Z';
export const PARKED_MS = Date.UTC(9999, 0);

/** What becomes of a row: it is due again at a time in milliseconds (Infinity: once replayed), or it goes. */
export interface Finish {
  job: BacklogJob;
  dueAt: number | undefined;
}

const ROWS = `json_to_recordset($1) AS f(endpoint_id text, accepted float8, event_id text, taken bigint, sequence bigint, failures integer, due float8)`;
// A row that was replayed since it was taken has a new sequence, and stays as the replay left it.
const STILL_AS_TAKEN = `b.ctid = (SELECT ctid FROM backlog k WHERE (k.endpoint_id, k.accepted_at, k.event_id) = (f.endpoint_id, ${timeOf('f.accepted')}, f.event_id))
  AND b.sequence = f.taken`;

const REMOVE = `
  WITH removed AS (DELETE FROM backlog b USING ${ROWS} WHERE ${STILL_AS_TAKEN} RETURNING b.endpoint_id, entity, ordered, accepted_at, topic_offset)
  INSERT INTO entity_positions AS p
  SELECT max(accepted_at), max(topic_offset), endpoint_id, entity FROM removed WHERE ordered GROUP BY endpoint_id, entity
  ON CONFLICT (endpoint_id, entity) DO UPDATE SET
    -- A much later event with a lower offset is from a new cluster.
    topic_offset = CASE WHEN excluded.accepted_at - p.accepted_at > '1 minute' THEN excluded.topic_offset
      ELSE greatest(p.topic_offset, excluded.topic_offset) END,
    accepted_at = greatest(p.accepted_at, excluded.accepted_at)`;

const DEFER = `UPDATE backlog b SET due_at = ${timeOf('f.due')}, sequence = f.sequence, failures = f.failures FROM ${ROWS} WHERE ${STILL_AS_TAKEN}`;

const jsonOf = (finishes: readonly Finish[]): string =>
  JSON.stringify(
    finishes.map(({ job: { delivery, origin }, dueAt }) => ({
      endpoint_id: delivery.endpoint_id,
      accepted: delivery.event.accepted_at,
      event_id: delivery.event.id,
      taken: origin.sequence,
      sequence: delivery.sequence,
      failures: delivery.failures,
      due: dueAt === Infinity ? 'Infinity' : dueAt,
    })),
  );

/** In one transaction, so that an entity's position is stored before its next event can be taken. */
export function finishRows(database: Database, finishes: readonly Finish[]): Promise<void> {
  const removed = finishes.filter(({ dueAt }) => dueAt === undefined);
  const deferred = finishes.filter(({ dueAt }) => dueAt !== undefined);
  const entitiesOf = (some: readonly Finish[]) =>
    some.flatMap(({ job: { delivery } }) =>
      delivery.ordered ? { endpoint_id: delivery.endpoint_id, entity: delivery.event.entity } : [],
    );
  return database.transaction(async (transaction) => {
    await lockOrdering(
      transaction,
      finishes.map(({ job }) => job.delivery.endpoint_id),
    );
    if (removed.length > 0) await transaction.rows(REMOVE, [jsonOf(removed)]);
    if (deferred.length > 0) await transaction.rows(DEFER, [jsonOf(deferred)]);
    await promoteHeads(transaction, entitiesOf(removed));
  });
}

/** Makes some rows of stores that are no longer paused due again, oldest first. */
export async function unparkRows(database: Queryable): Promise<void> {
  await database.rows(
    `UPDATE backlog SET due_at = accepted_at WHERE ctid = ANY (ARRAY(
       SELECT parked.ctid FROM stores, LATERAL (
         SELECT ctid FROM backlog WHERE store_id = stores.id AND due_at = '${PARKED}' ORDER BY accepted_at LIMIT 20000) parked
       WHERE NOT stores.paused LIMIT 20000))`,
  );
}
