import { timeOf, type Queryable } from '#database';

export interface MinuteStats {
  endpoint_id: string;
  /** Its start, in milliseconds. */
  minute: number;
  succeeded: number;
  failed: number;
  dead_lettered: number;
  latency_ms_sum: number;
  latency_ms_max: number;
}

/** Adds each minute to itself and to its hour, for its endpoint and for all endpoints. */
export async function addStats(database: Queryable, minutes: readonly MinuteStats[]): Promise<void> {
  await database.rows(
    `INSERT INTO delivery_stats AS s
     SELECT grain, coalesce(endpoint_id, '*'), bucket, sum(succeeded), sum(failed), sum(dead_lettered),
       sum(latency_ms_sum), max(latency_ms_max)
     FROM json_to_recordset($1) AS r(endpoint_id text, minute float8, succeeded integer, failed integer,
         dead_lettered integer, latency_ms_sum float8, latency_ms_max float8),
       unnest('{minute,hour}'::text[]) grain, date_trunc(grain, ${timeOf('minute')}, 'UTC') bucket
     GROUP BY grain, bucket, ROLLUP (endpoint_id) ORDER BY 1, 2, 3
     ON CONFLICT (grain, endpoint_id, bucket) DO UPDATE SET
       succeeded = s.succeeded + excluded.succeeded,
       failed = s.failed + excluded.failed,
       dead_lettered = s.dead_lettered + excluded.dead_lettered,
       latency_ms_sum = s.latency_ms_sum + excluded.latency_ms_sum,
       latency_ms_max = greatest(s.latency_ms_max, excluded.latency_ms_max)`,
    [JSON.stringify(minutes)],
  );
}
