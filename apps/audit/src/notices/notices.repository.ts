import { OWN_TYPE_PREFIX, type HealthStatus, type NoticeType, type SourceProblem } from '#contracts';
import type { Database, Queryable } from '#database';

const AT_ONCE = 5000;

interface AboutEndpoint {
  type: Exclude<NoticeType, AboutSource['type']>;
  details: { reason?: 'gone' | 'failing'; dead_lettered?: number };
  subject: { id: string; url: string; description: string };
}

interface AboutSource {
  type: 'cartwire.source.unhealthy';
  details: { status: HealthStatus; problems: SourceProblem[] };
  subject: { id: string; platform: string; name: string };
}

export type Notice = (AboutEndpoint | AboutSource) & {
  id: number;
  created_at: Date;
  /** Set only if the subject covers one store and nothing else. Otherwise it is no single store's business. */
  store_id: string | null;
  /** An endpoint's addresses, else its store's. For a source, those of its own store. */
  owners: string[];
  mailed_to: string[];
};

const NOTICES = `
  SELECT n.id, n.type, n.details, n.created_at, n.mailed_to, about.* FROM notices n, LATERAL (
    SELECT s.id AS store_id,
      json_build_object('id', e.id, 'url', e.url, 'description', coalesce(e.options->>'description', '')) AS subject,
      coalesce(nullif(e.options->'notify_emails', '[]'), to_jsonb(s.notify_emails), '[]') AS owners
    FROM endpoints e LEFT JOIN stores s ON s.id = e.store_ids[1] AND s.id = ALL(e.store_ids)
      AND e.account_ids IS NULL AND e.partner_id IS NULL
    WHERE e.id = n.endpoint_id
    UNION ALL
    SELECT CASE WHEN NOT EXISTS (SELECT FROM jsonb_each_text(o.options->'store_map') WHERE value <> s.id) THEN s.id END,
      json_build_object('id', o.id, 'platform', o.platform, 'name', coalesce(o.options->>'name', '')),
      coalesce(to_jsonb(s.notify_emails), '[]')
    FROM sources o JOIN stores s ON s.id = o.store_id WHERE o.id = n.source_id) about`;

/** Runs `work` unless another audit process is at the same job. The transaction only holds the lock. */
export function unlessRunningElsewhere(database: Database, job: string, work: () => Promise<void>): Promise<void> {
  return database.transaction(async (lock) => {
    const [row] = await lock.rows<{ mine: boolean }>('SELECT pg_try_advisory_xact_lock(hashtext($1)) AS mine', [
      `cartwire.notices.${job}`,
    ]);
    if (row!.mine) await work();
  });
}

/**
 * At most one notice an hour for an endpoint. The statistics pick the candidates cheaply; the count leaves out
 * deliveries of notices, so that a notice that fails can never cause another.
 */
export async function raiseGrowingQueues(database: Queryable, threshold: number): Promise<void> {
  await database.rows(
    `WITH candidates AS MATERIALIZED (
       SELECT e.id FROM delivery_stats s JOIN endpoints e ON e.id = s.endpoint_id AND e.deleted_at IS NULL
       WHERE grain = 'hour' AND bucket > now() - interval '2 hours' AND dead_lettered > 0 AND NOT EXISTS (
         SELECT FROM notices n WHERE n.endpoint_id = e.id AND n.type = $1 AND n.created_at > now() - interval '1 hour')
       GROUP BY e.id HAVING sum(dead_lettered) >= $2)
     INSERT INTO notices (type, endpoint_id, details)
     SELECT $1, id, jsonb_build_object('dead_lettered', recent.count) FROM candidates, LATERAL (
       SELECT count(*) FROM deliveries WHERE endpoint_id = candidates.id AND status = 'failed'
         AND updated_at > now() - interval '1 hour' AND NOT starts_with(type, $3)) recent
     WHERE recent.count >= $2`,
    ['cartwire.dlq.growing' satisfies NoticeType, threshold, OWN_TYPE_PREFIX],
  );
}

export const readUnpublished = (database: Queryable): Promise<Notice[]> =>
  database.rows(`${NOTICES} WHERE n.published_at IS NULL ORDER BY n.id LIMIT ${AT_ONCE}`);

/** Nothing until the oldest has waited its time, so that notices which come together are mailed together. */
export const readUnmailed = (database: Queryable, gatherSeconds: number): Promise<Notice[]> =>
  database.rows(
    `${NOTICES} WHERE n.mailed_at IS NULL
       AND EXISTS (SELECT FROM notices WHERE mailed_at IS NULL AND created_at <= now() - $1 * interval '1 second')
     ORDER BY n.id LIMIT ${AT_ONCE}`,
    [gatherSeconds],
  );

const idsOf = (notices: readonly Notice[]): number[] => notices.map(({ id }) => id);

export async function markNotices(
  database: Queryable,
  column: 'published_at' | 'mailed_at',
  notices: readonly Notice[],
): Promise<void> {
  if (notices.length > 0)
    await database.rows(`UPDATE notices SET ${column} = now() WHERE id = ANY($1)`, [idsOf(notices)]);
}

export async function addRecipient(database: Queryable, notices: readonly Notice[], address: string): Promise<void> {
  await database.rows('UPDATE notices SET mailed_to = mailed_to || $2::text WHERE id = ANY($1)', [
    idsOf(notices),
    address,
  ]);
}
