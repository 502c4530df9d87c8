import type { Queryable } from '#database';

/** Asks audit to say when the log has all that Kafka holds now. */
export async function awaitLog(transaction: Queryable, jobId: string): Promise<void> {
  await transaction.rows('UPDATE jobs SET awaits_log = true WHERE id = $1', [jobId]);
}

/** Whether audit has yet to say so. The job then rests for a second, or until audit wakes it. */
export async function restsForLog(transaction: Queryable, jobId: string): Promise<boolean> {
  const rows = await transaction.rows(
    `UPDATE jobs SET due_at = now() + interval '1 s' WHERE id = $1 AND awaits_log RETURNING 1`,
    [jobId],
  );
  return rows.length > 0;
}
