import type { SourceOutcome } from '#contracts';
import type { Queryable } from '#database';

export interface ActivityRow {
  source_id: string;
  outcome: SourceOutcome;
  count: number;
  last_at: number;
  last_reason: string | undefined;
}

export async function addActivity(database: Queryable, rows: ActivityRow[]): Promise<void> {
  await database.rows(
    `INSERT INTO source_activity AS kept
     SELECT source_id, outcome, count, to_timestamp(last_at / 1000.0), last_reason
     FROM json_to_recordset($1) AS given(source_id text, outcome text, count bigint, last_at bigint, last_reason text)
     ORDER BY source_id, outcome
     ON CONFLICT (source_id, outcome) DO UPDATE
     SET count = kept.count + excluded.count, last_at = excluded.last_at, last_reason = excluded.last_reason`,
    [JSON.stringify(rows)],
  );
}
