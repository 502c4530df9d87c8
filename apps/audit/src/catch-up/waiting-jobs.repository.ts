import type { Queryable } from '#database';

/** The jobs that wait for the log to catch up with Kafka. */
export async function findWaitingJobs(database: Queryable): Promise<string[]> {
  const rows = await database.rows<{ id: string }>(`SELECT id FROM jobs WHERE status = 'running' AND awaits_log`);
  return rows.map(({ id }) => id);
}

export async function releaseJobs(database: Queryable, ids: readonly string[]): Promise<void> {
  await database.rows('UPDATE jobs SET awaits_log = false, due_at = now() WHERE id = ANY($1)', [ids]);
}
