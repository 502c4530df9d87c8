import type { HealthStatus, NoticeType, Source, SourceProblem } from '#contracts';
import type { Queryable } from '#database';
import { SHOWN_AFTER_MENDING_MS, type HealthFacts } from './problems.js';

export interface HealthRow extends HealthFacts, Omit<Source, 'secrets'> {
  secrets: string;
  problems: SourceProblem[];
  notified: Partial<Record<SourceProblem['code'], string>>;
}

const AMONG = 's.deleted_at IS NULL AND ($1::text IS NULL OR s.id = $1)';

/** Until the transaction ends, nobody else works out any source's health. So each notice is raised once. */
export async function lockHealth(transaction: Queryable): Promise<void> {
  await transaction.rows(`SELECT pg_advisory_xact_lock(hashtext('cartwire.sources.health'))`);
}

/** Starts to watch a source, or with null each source, that is not watched yet. */
export async function addWatches(database: Queryable, id: string | null, firstCheckMs: number): Promise<void> {
  await database.rows(
    `INSERT INTO source_watch (source_id, next_check_at)
     SELECT id, created_at + $2 * interval '1 ms' FROM sources s
     WHERE ${AMONG} AND NOT EXISTS (SELECT FROM source_watch WHERE source_id = s.id) ON CONFLICT DO NOTHING`,
    [id, firstCheckMs],
  );
}

export const readFacts = (database: Queryable, id: string | null): Promise<HealthRow[]> =>
  database.rows(
    `SELECT s.id, s.platform, s.store_id, s.options, s.secrets, statement_timestamp() AS now,
       w.findings, w.subscribed_at, w.restored_at, w.restored_topics, w.problems, w.notified, activity.*,
       (SELECT queued_at FROM source_loads WHERE source_id = s.id ORDER BY due_at LIMIT 1) AS load_queued_at,
       (SELECT CASE status WHEN 'failed' THEN coalesce(error, '') END FROM source_syncs
        WHERE source_id = s.id AND status IN ('done', 'failed') ORDER BY started_at DESC LIMIT 1) AS sync_failure,
       (SELECT coalesce(sum(missed), 0) FROM source_syncs y
        WHERE source_id = s.id AND finished_at > now() - interval '${SHOWN_AFTER_MENDING_MS} ms') AS missed
     FROM sources s JOIN source_watch w ON w.source_id = s.id, LATERAL (
       SELECT max(last_at) FILTER (WHERE outcome = 'signed') AS signed_at,
         max(last_at) FILTER (WHERE outcome IN ('signed', 'consumed')) AS heard_at,
         max(last_at) FILTER (WHERE outcome = 'pinged') AS pinged_at,
         max(last_at) FILTER (WHERE outcome = 'failed_checks') AS refused_at,
         max(last_reason) FILTER (WHERE outcome = 'failed_checks') AS refusal,
         max(last_reason) FILTER (WHERE outcome = 'failed_loads') AS load_failure
       FROM source_activity WHERE source_id = s.id) activity
     WHERE ${AMONG}`,
    [id],
  );

export async function saveHealth(
  database: Queryable,
  changes: (Pick<HealthRow, 'id' | 'problems' | 'notified'> & { status: HealthStatus; news: SourceProblem[] })[],
): Promise<void> {
  await database.rows(
    `WITH saved AS (
       UPDATE source_watch SET status = given.status, problems = given.problems, notified = given.notified
       FROM jsonb_to_recordset($1) AS given(id text, status text, problems jsonb, notified jsonb, news jsonb)
       WHERE source_id = given.id RETURNING given.*)
     INSERT INTO notices (type, source_id, details)
     SELECT $2, id, jsonb_build_object('status', status, 'problems', news) FROM saved WHERE news <> '[]'`,
    [JSON.stringify(changes), 'cartwire.source.unhealthy' satisfies NoticeType],
  );
}
