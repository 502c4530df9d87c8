import { Injectable } from '@nestjs/common';
import { Conditions } from '../storage/conditions.js';
import { LogReader } from '../storage/log-reader.service.js';
import { GRAIN_MS, type HealthView, type StatsPoint, type StatsView } from './overview.schemas.js';

export type Sizes = Pick<HealthView, 'dlq_size' | 'backlog_size' | 'retrying'>;
type HealthRow = Omit<HealthView, keyof Sizes | 'failing_since'> & { failing_since: Date | null };

const countOf = (status: string) => `coalesce(max(count) FILTER (WHERE status = '${status}'), 0)`;

/** Lists of ids narrow a query; null means all. */
@Injectable()
export class OverviewRepository {
  constructor(private readonly log: LogReader) {}

  sizes(storeIds: string[] | null, endpointId: string | undefined): Promise<(Sizes & { endpoint_id: string })[]> {
    const where = new Conditions()
      .add(`status <> 'delivered'`)
      .among('store_id', storeIds)
      .add('endpoint_id = ?', endpointId);
    return this.log.rows(
      `SELECT endpoint_id, ${countOf('failed')} AS dlq_size, ${countOf('held')} AS backlog_size, ${countOf('retrying')} AS retrying
       FROM (SELECT endpoint_id, status, count(*) FROM deliveries WHERE ${where.sql} GROUP BY 1, 2) counts GROUP BY endpoint_id`,
      where.values,
    );
  }

  health(endpointIds: string[] | null): Promise<HealthRow[]> {
    const where = new Conditions().add('e.deleted_at IS NULL').among('e.id', endpointIds);
    return this.log.rows(
      `SELECT e.id, e.url, e.options->>'description' AS description, e.status, e.disabled_reason, h.failing_since,
         coalesce(h.breaker_open, false) AS breaker_open,
         coalesce(s.succeeded, 0) AS succeeded_last_hour, coalesce(s.failed, 0) AS failed_last_hour
       FROM endpoints e
         LEFT JOIN endpoint_health h ON h.endpoint_id = e.id AND (h.failing_since >= e.enabled_at) IS NOT FALSE
         LEFT JOIN (
           SELECT endpoint_id, sum(succeeded)::bigint AS succeeded, sum(failed)::bigint AS failed FROM delivery_stats
           WHERE grain = 'minute' AND bucket > now() - interval '1 hour' GROUP BY endpoint_id) s ON s.endpoint_id = e.id
       WHERE ${where.sql} ORDER BY e.created_at DESC`,
      where.values,
    );
  }

  /** Only the points that had an attempt. */
  points(
    endpointIds: string[] | null,
    grain: StatsView['grain'],
    since: Date,
    until: Date,
  ): Promise<(Omit<StatsPoint, 'at'> & { at: Date })[]> {
    return this.log.rows(
      `SELECT date_bin($1::interval, bucket, 'epoch') AS at, sum(succeeded)::bigint AS succeeded, sum(failed)::bigint AS failed,
         sum(dead_lettered)::bigint AS dead_lettered, max(latency_ms_max) AS latency_ms_max,
         round(sum(latency_ms_sum) / nullif(sum(succeeded + failed), 0), 1)::float8 AS latency_ms_avg
       FROM delivery_stats WHERE grain = $2 AND endpoint_id = ANY($3) AND bucket >= $4 AND bucket < $5 GROUP BY 1`,
      [`${GRAIN_MS[grain] / 1000} s`, grain === 'minute' ? 'minute' : 'hour', endpointIds ?? ['*'], since, until],
    );
  }
}
