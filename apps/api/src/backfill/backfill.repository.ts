// What a running backfill keeps in Postgres beside its job.
import { ALL_ENTITIES, awaitsHistory, entityHash, opensSecondRun, type Queryable } from '#database';
import { missingIn, type History } from './history.repository.js';

/** Holds all live events of an ordered endpoint, until {@link holdEntities} knows which of them have to wait. */
export async function holdEndpoint(transaction: Queryable, jobId: string, endpointId: string): Promise<void> {
  await transaction.rows(`INSERT INTO backfill_entities VALUES ($1, ${ALL_ENTITIES}, $2, 0)`, [endpointId, jobId]);
}

/** Holds the live events of the entities that have history, and lets all others go. */
export async function holdEntities(transaction: Queryable, jobId: string, history: History): Promise<void> {
  await transaction.rows('DELETE FROM backfill_entities WHERE job_id = $1', [jobId]);
  const where = missingIn(history).add('entity_id <> id');
  await transaction.rows(
    `INSERT INTO backfill_entities
     SELECT ${where.param(history.endpointId)}, ${entityHash(`(store_id || '/' || split_part(type, '.', 1) || '/' || entity_id)`)},
       ${where.param(jobId)}, max(seq)
     FROM events WHERE ${where.sql} GROUP BY 2`,
    where.values,
  );
}

/** Lets the entities go whose history, read up to `reached`, is all in the backlog. */
export async function releaseEntities(transaction: Queryable, jobId: string, reached: number): Promise<void> {
  await transaction.rows(
    `DELETE FROM backfill_entities WHERE job_id = $1 AND last_seq <= least($2::bigint, (
       SELECT (SELECT seq - 1 FROM events WHERE (id, accepted_at) = (c.event_id, c.accepted_at))
       FROM commands c WHERE job_id = $1 AND step IS NULL ORDER BY id LIMIT 1))`,
    [jobId, reached],
  );
}

export interface BackfillState {
  /** Whether the log may still lack events that were accepted before the job began. */
  awaitsLog: boolean;
  ageMs: number;
  /** The job's commands that the endpoint's owner has not applied. */
  unapplied: number;
  /** The endpoint's backfilled and replayed deliveries that are due for their first attempt, and wait for no job. */
  unsent: number;
}

export async function readBackfillState(database: Queryable, jobId: string): Promise<BackfillState> {
  const [row] = await database.rows<BackfillState>(
    `SELECT awaits_log AS "awaitsLog", extract(epoch FROM clock_timestamp() - created_at)::float8 * 1000 AS "ageMs",
       (SELECT count(*) FROM commands WHERE job_id = job.id AND step IS NULL) AS unapplied,
       (SELECT count(*) FROM (
          SELECT FROM backlog b WHERE endpoint_id = job.endpoint_id COLLATE "C" AND due_at IS NOT NULL
            AND ${opensSecondRun('sequence')} AND NOT ${awaitsHistory('b')} LIMIT 1000) due) AS unsent
     FROM jobs job WHERE id = $1`,
    [jobId],
  );
  return row!;
}

export async function postponeChunk(transaction: Queryable, jobId: string): Promise<void> {
  await transaction.rows(`UPDATE jobs SET due_at = clock_timestamp() + interval '50 ms' WHERE id = $1`, [jobId]);
}

/** The total grows by the events that reached the log after the job had counted. */
export async function noteCounts(
  transaction: Queryable,
  jobId: string,
  read: number,
  overtaken: number,
): Promise<void> {
  await transaction.rows(
    'UPDATE jobs SET total = greatest(total, processed + $2), overtaken = overtaken + $3 WHERE id = $1',
    [jobId, read, overtaken],
  );
}
