import { INCARNATION, type Queryable } from '#database';

export interface LogProgress {
  /** The sum of a group's stored offsets. */
  total: number;
  incarnation: string;
  /** The last incarnation in which the log had caught up, if any was noted. */
  checked: string | null;
}

export async function readLogProgress(database: Queryable, group: string): Promise<LogProgress> {
  const [progress] = await database.rows<LogProgress>(
    `SELECT (SELECT coalesce(sum(next_offset), 0)::bigint FROM consumer_offsets WHERE consumer_group = $1) AS total,
       ${INCARNATION} AS incarnation, name AS checked
     FROM checked_incarnation`,
    [group],
  );
  if (!progress) throw new Error('the database is still being restored');
  return progress;
}

export async function noteChecked(database: Queryable, incarnation: string): Promise<void> {
  await database.rows('UPDATE checked_incarnation SET name = $1', [incarnation]);
}
