import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Watch } from './watch.repository.js';

/** A webhook fails for a while before the shop switches it off, and meanwhile a check finds it in order. */
const GAP_MARGIN = `interval '1 hour'`;

/** The times in which a shop's messages may have been lost. A gap is open until its sync has started. */
@Injectable()
export class GapsRepository {
  constructor(private readonly database: Database) {}

  /** Opens a gap from when the webhooks were last in order. They must be on again, or its sync leaves a new gap. */
  async open({ source }: Watch): Promise<void> {
    await this.database.rows(
      `UPDATE source_watch SET gap_since = least(gap_since,
         greatest(coalesce(faulty_since, in_order_at) - ${GAP_MARGIN}, s.created_at))
       FROM sources s WHERE s.id = source_id AND source_id = $1`,
      [source.id],
    );
  }

  /** The webhooks have a fault that the API cannot mend. A shop that never had any has lost nothing by it. */
  async noteFault({ source }: Watch, { hasWebhooks = false } = {}): Promise<void> {
    await this.database.rows(
      `UPDATE source_watch SET faulty_since = coalesce(faulty_since, in_order_at, CASE WHEN $2 THEN now() END),
         in_order_at = CASE WHEN $2 THEN now() ELSE in_order_at END
       WHERE source_id = $1`,
      [source.id, hasWebhooks],
    );
  }

  /** The webhooks work. That opens the gap of a fault that has ended, and again one whose sync found the shop down. */
  async noteWorking(watch: Watch): Promise<void> {
    if (watch.faulty_since !== null) await this.open(watch);
    await this.database.rows(
      `UPDATE source_watch SET in_order_at = now(), faulty_since = NULL, gap_since = least(gap_since, (
         SELECT CASE WHEN status = 'failed' AND kind IS NOT NULL THEN since END FROM source_syncs
         WHERE source_id = $1 AND gap ORDER BY started_at DESC LIMIT 1))
       WHERE source_id = $1`,
      [watch.source.id],
    );
  }

  list(): Promise<{ id: string; since: Date }[]> {
    return this.database.rows(
      `SELECT id, gap_since AS since FROM source_watch JOIN sources ON id = source_id
       WHERE gap_since IS NOT NULL AND deleted_at IS NULL`,
    );
  }

  async close(id: string, since: Date): Promise<void> {
    const sql = 'UPDATE source_watch SET gap_since = NULL WHERE source_id = $1 AND gap_since = $2';
    await this.database.rows(sql, [id, since]);
  }
}
