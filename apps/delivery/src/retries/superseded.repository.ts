import { END_PLACES, RUN_LENGTH, type Delivery } from '#contracts';
import { timeOf, type Queryable } from '#database';

/** SQL: whether the log shows that the work `w` was delivered, discarded or replayed while it waited. */
export const SUPERSEDED = `coalesce((
  SELECT d.sequence FROM deliveries d WHERE (d.accepted_at, d.event_id, d.endpoint_id) = (w.accepted_at, w.event_id, w.endpoint_id)
) >= w.sequence - w.sequence % ${RUN_LENGTH} + ${END_PLACES.cancelled}, false)`;

export async function findSuperseded(database: Queryable, retries: readonly Delivery[]): Promise<Set<Delivery>> {
  const work = retries.map(({ event, endpoint_id, sequence }, index) => ({
    index,
    accepted: event.accepted_at,
    event_id: event.id,
    endpoint_id,
    sequence,
  }));
  const rows = await database.rows<{ index: number }>(
    `SELECT index FROM (
       SELECT *, ${timeOf('accepted')} AS accepted_at
       FROM json_to_recordset($1) AS r(index integer, accepted float8, event_id text, endpoint_id text, sequence bigint)) w
     WHERE ${SUPERSEDED}`,
    [JSON.stringify(work)],
  );
  return new Set(rows.map(({ index }) => retries[index]!));
}
