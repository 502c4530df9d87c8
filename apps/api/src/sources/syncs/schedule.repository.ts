import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Plan } from './plan.js';

/** Of a row `s` of `sources`: no sync that Cartwire starts by itself tells what is older. */
export const SYNCED_FROM = 'coalesce(s.synced_from, s.created_at)';

const BY_SCHEDULE = 'source_id = s.id AND scheduled AND NOT gap';
/** A plan notes the kinds that it is behind with. That of a former release says only `lacksChanges`. */
const SAW_ALL_CHANGES = `(status = 'done' OR status = 'failed' AND kind IS NULL AND NOT plan ? 'lacksChanges')`;
const RUNNING_GAP = `source_id = $1 AND gap AND status = 'running'`;

/** When the syncs that no user asks for are due, and how far back they reach. */
@Injectable()
export class ScheduleRepository {
  constructor(private readonly database: Database) {}

  /**
   * Those of some sources whose schedule calls for a sync, each with the plan that its last one left. It starts
   * `overlapMs` before the last good one did, however long ago that is.
   */
  due(sourceIds: string[], overlapMs: number) {
    return this.database.rows<{ id: string; since: Date; plan: Plan | null }>(
      `SELECT s.id, last.plan, greatest(
         (SELECT max(started_at) FROM source_syncs WHERE ${BY_SCHEDULE} AND ${SAW_ALL_CHANGES}) - $2 * interval '1 ms',
         ${SYNCED_FROM}) AS since
       FROM sources s LEFT JOIN LATERAL (
         SELECT coalesce(finished_at, 'infinity') AS ended_at, plan FROM source_syncs WHERE ${BY_SCHEDULE}
         ORDER BY started_at DESC LIMIT 1) last ON true
       WHERE s.id = ANY($1) AND s.deleted_at IS NULL AND s.stories_since IS NOT NULL
         AND coalesce(last.ended_at, ${SYNCED_FROM})
           <= now() - make_interval(secs => (s.options ->> 'sync_interval_seconds')::int)`,
      [sourceIds, overlapMs],
    );
  }

  async startOfGap(sourceId: string, since: Date): Promise<Date> {
    const [row] = await this.database.rows<{ since: Date }>(
      `SELECT greatest(${SYNCED_FROM}, least($2, (SELECT min(since) FROM source_syncs WHERE ${RUNNING_GAP}))) AS since
       FROM sources s WHERE id = $1`,
      [sourceId, since],
    );
    return row!.since;
  }

  /** Cancels those whose time the given sync covers. */
  async cancelGapsBefore(sourceId: string, id: string): Promise<void> {
    await this.database.rows(
      `UPDATE source_syncs SET status = 'cancelled', finished_at = now()
       WHERE ${RUNNING_GAP} AND since >= (SELECT since FROM source_syncs WHERE id = $2)
         AND (started_at, id) < (SELECT started_at, id FROM source_syncs WHERE id = $2)`,
      [sourceId, id],
    );
  }
}
