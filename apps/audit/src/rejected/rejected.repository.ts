import type { RejectedRecord } from '#contracts';
import type { Queryable } from '#database';

/** Writing a record again changes nothing. */
export async function writeRejected(database: Queryable, records: readonly RejectedRecord[]): Promise<void> {
  await database.rows(
    `INSERT INTO rejected (id, rejected_at, truncated, code, reason, origin, source_id, store_id, headers, value)
     SELECT id, rejected_at, truncated, code, reason, origin, source_id, store_id, headers, decode(value_base64, 'base64')
     FROM json_to_recordset($1) AS r(id text, rejected_at timestamptz, truncated boolean, code text, reason text,
       origin jsonb, source_id text, store_id text, headers json, value_base64 text)
     ON CONFLICT (id) DO NOTHING`,
    [JSON.stringify(records)],
  );
}
