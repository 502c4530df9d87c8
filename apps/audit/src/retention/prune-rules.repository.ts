import type { Queryable } from '#database';
import type { Config } from '#runtime';

const BATCH = 5000;
const CHANGES_DAYS = 400;

export interface PruneRule {
  table: string;
  /** Which of its rows `t` can go. */
  condition: string;
}

const olderThan = (column: string, days: number) => `${column} < now() - ${days} * interval '24 hours'`;

/** What ages in the tables that have no partitions. */
export const pruneRulesOf = ({ retentionDays, kafkaRetentionDays }: Config): PruneRule[] => [
  ...['event_marks', 'event_hours'].map((table) => ({ table, condition: 'last_seq < (SELECT min(seq) FROM events)' })),
  ...['delivery_stats', 'store_stats'].flatMap((table) => [
    { table, condition: `grain = 'minute' AND ${olderThan('bucket', 3)}` },
    { table, condition: `grain = 'hour' AND ${olderThan('bucket', retentionDays + 1)}` },
  ]),
  // A position guards against a repeat from Kafka, whose newest segment outlives its retention by up to a day.
  { table: 'entity_positions', condition: olderThan('accepted_at', kafkaRetentionDays + 1) },
  { table: 'erasures', condition: olderThan('erased_at', kafkaRetentionDays + 1) },
  { table: 'earlier_settings', condition: olderThan('replaced_at', kafkaRetentionDays + 1) },
  { table: 'earlier_versions', condition: olderThan('replaced_at', kafkaRetentionDays + 1) },
  { table: 'rejected', condition: olderThan('rejected_at', retentionDays) },
  { table: 'jobs', condition: olderThan('finished_at', retentionDays) },
  { table: 'notices', condition: olderThan('created_at', retentionDays) },
  { table: 'keyed_requests', condition: olderThan('created_at', 1) },
  { table: 'sessions', condition: 'expires_at < now()' },
  { table: 'changes', condition: olderThan('at', Math.max(CHANGES_DAYS, retentionDays)) },
];

/** Deletes one batch, and says whether there may be more. */
export async function pruneBatch(database: Queryable, { table, condition }: PruneRule): Promise<boolean> {
  const deleted = await database.rows(
    `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} t WHERE ${condition} LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)) RETURNING 1`,
  );
  return deleted.length === BATCH;
}
