import { LIMITS, type Delivery, type EventRef } from '#contracts';
import { millisecondsOf, timeOf, type Queryable } from '#database';
import type { BacklogJob } from '../lanes/job.js';
import { SUPERSEDED } from '../retries/superseded.repository.js';

const BYTES_PER_TAKE = 8 << 20;

export interface Wish {
  endpoint_id: string;
  rows: number;
  /** Take rows that are due by this time, in milliseconds; null for all that are not behind another. */
  due_by: number | null;
}

type Row = Omit<EventRef, 'source_id'> &
  Pick<Delivery, 'endpoint_id' | 'sequence' | 'failures'> & {
    place: number;
    ordered: boolean;
    source_id: string | null;
    body: string;
    superseded: boolean;
  };

export interface Taken {
  job: BacklogJob;
  superseded: boolean;
}

/** Reads the rows that `chosen` selects with their `turn`, until they fill a take. */
async function take(database: Queryable, chosen: string, values: unknown[]): Promise<Taken[]> {
  const rows = await database.rows<Row>(
    `SELECT place, endpoint_id, sequence, failures, ordered, event_id AS id, type, store_id, entity, source_id, traceparent,
       ${millisecondsOf('accepted_at')} AS accepted_at, topic_partition AS partition, topic_offset AS "offset",
       convert_from(body, 'UTF8') AS body, ${SUPERSEDED} AS superseded
     FROM (SELECT *, sum(octet_length(body)) OVER (ORDER BY turn ROWS UNBOUNDED PRECEDING) AS bytes FROM (${chosen}) chosen) w
     WHERE bytes <= ${BYTES_PER_TAKE}`,
    values,
  );
  const queuedAt = Date.now();
  return rows.map((row) => {
    const {
      id,
      type,
      store_id,
      entity,
      accepted_at,
      partition,
      offset,
      traceparent,
      endpoint_id,
      sequence,
      failures,
      place,
    } = row;
    const event = {
      id,
      type,
      store_id,
      entity,
      accepted_at,
      partition,
      offset,
      traceparent,
      source_id: row.source_id ?? undefined,
      body: Buffer.from(row.body),
    };
    const delivery: Delivery = { event, endpoint_id, sequence, failures, ordered: row.ordered || undefined };
    return { job: { delivery, origin: { place, sequence }, queuedAt }, superseded: row.superseded };
  });
}

/** Each endpoint's oldest due rows, but for the places in `taken`. Endpoints take turns, so large bodies starve none. */
export const takeDue = (database: Queryable, wishes: readonly Wish[], taken: readonly number[]): Promise<Taken[]> =>
  take(
    database,
    `SELECT due.* FROM json_to_recordset($1) AS wish(endpoint_id text, rows integer, due_by float8), LATERAL (
       SELECT *, row_number() OVER (ORDER BY due_at, place) AS turn FROM backlog b
       WHERE b.endpoint_id = wish.endpoint_id AND due_at <= coalesce(${timeOf('due_by')}, 'infinity')
         AND place NOT IN (SELECT unnest($2::bigint[]))
       ORDER BY due_at, place LIMIT wish.rows) due`,
    [JSON.stringify(wishes), `{${taken.join()}}`],
  );

/** Rows that have waited for too long. One that is already dead-lettered stays, to keep its entity waiting. */
export const takeExpired = (
  database: Queryable,
  endpointIds: readonly string[],
  taken: readonly number[],
): Promise<Taken[]> =>
  take(
    database,
    `SELECT old.*, place AS turn FROM unnest($1::text[]) id, LATERAL (
       SELECT * FROM backlog WHERE endpoint_id = id AND accepted_at < now() - $3::interval AND held_at < now() - $3::interval
         AND due_at IS DISTINCT FROM 'infinity' AND place NOT IN (SELECT unnest($2::bigint[])) LIMIT 1000) old LIMIT 1000`,
    [endpointIds, `{${taken.join()}}`, `${LIMITS.heldDays} days`],
  );

/** Every endpoint with a backlog, and when its first row is due. It skips through the index, so a long backlog costs no more. */
export const readDueTimes = (database: Queryable): Promise<{ endpoint_id: string; due_at: number }[]> =>
  database.rows(
    `WITH RECURSIVE firsts AS (
       (SELECT endpoint_id, due_at FROM backlog WHERE due_at IS NOT NULL ORDER BY endpoint_id, due_at LIMIT 1)
       UNION ALL
       SELECT next.* FROM firsts, LATERAL (
         SELECT endpoint_id, due_at FROM backlog WHERE due_at IS NOT NULL AND endpoint_id > firsts.endpoint_id
         ORDER BY endpoint_id, due_at LIMIT 1) next)
     SELECT endpoint_id, (extract(epoch FROM due_at) * 1000)::float8 AS due_at FROM firsts`,
  );
