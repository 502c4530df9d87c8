import { Injectable } from '@nestjs/common';
import { newId, storableText } from '#contracts';
import { Database, type Queryable } from '#database';
import type { Page, PageQuery } from '../../http/fields.js';
import { toPage } from '../../http/paging.js';
import { notFound } from '../../http/problem.js';
import { Conditions } from '../../storage/conditions.js';
import { newestFirst } from '../../storage/newest-first.js';
import { LEASE_END } from '../lease.js';
import type { SyncView } from '../sources.schemas.js';
import { resumedPlan, type Plan } from './plan.js';
import { SYNCED_FROM } from './schedule.repository.js';

export interface Sync extends Omit<SyncView, 'since' | 'started_at' | 'finished_at'> {
  since: Date;
  started_at: Date;
  finished_at: Date | null;
  plan: Plan;
  synced_from: Date;
  /** How many of its pages ingest has told. */
  told_pages: number;
  /** Tells this process's claim from a later one by another. */
  lease: string;
}

type Row = Omit<Sync, 'plan'> & { plan: Plan | null; cursor: string | null; leased_until: unknown };
type NewSync = Pick<Sync, 'source_id' | 'since' | 'kinds' | 'plan'> & { scheduled?: true; gap?: true };

const KEPT_PER_SOURCE = 50;

function view({ cursor, plan, told_pages, lease, leased_until, ...sync }: Row): SyncView {
  const { since, started_at, finished_at } = sync;
  return {
    ...sync,
    stalled_reason: sync.status === 'running' ? sync.stalled_reason : null,
    since: since.toISOString(),
    started_at: started_at.toISOString(),
    finished_at: finished_at?.toISOString() ?? null,
  };
}

@Injectable()
export class SyncsRepository {
  constructor(private readonly database: Database) {}

  /** Undefined if one with the same cause is running. A gap's always starts. */
  async add(
    { source_id, since, kinds, plan, scheduled, gap }: NewSync,
    transaction: Queryable = this.database,
  ): Promise<SyncView | undefined> {
    const [sync] = await transaction.rows<Row>(
      `WITH forgotten AS (
         DELETE FROM source_syncs WHERE id IN (
           SELECT id FROM (
             SELECT id, status, row_number() OVER (PARTITION BY scheduled, status ORDER BY started_at DESC) AS place
             FROM source_syncs WHERE source_id = $2) ranked
           WHERE place > ${KEPT_PER_SOURCE}))
       INSERT INTO source_syncs (id, source_id, since, kinds, kind, plan, scheduled, gap, leased_until)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, CASE WHEN $7 AND NOT $8 THEN now() ELSE '-infinity' END)
       ON CONFLICT DO NOTHING RETURNING *`,
      [newId('job'), source_id, since, kinds, kinds[0], plan, scheduled ?? false, gap ?? false],
    );
    return sync && view(sync);
  }

  async find(sourceId: string, id: string): Promise<SyncView> {
    const sql = 'SELECT * FROM source_syncs WHERE source_id = $1 AND id = $2';
    const [sync] = await this.database.rows<Row>(sql, [sourceId, id]);
    if (!sync) throw notFound('sync', id);
    return view(sync);
  }

  async list(sourceId: string, { limit, cursor }: PageQuery): Promise<Page<SyncView>> {
    const where = new Conditions().add('source_id = ?', sourceId);
    const rows = await this.database.rows<Row>(
      `SELECT * FROM source_syncs WHERE ${newestFirst(where, 'started_at', { cursor, limit })}`,
      where.values,
    );
    return toPage(rows, limit, (sync) => [sync.started_at, sync.id], view);
  }

  async cancel(transaction: Queryable, sourceId: string, id: string): Promise<void> {
    await transaction.rows(
      `UPDATE source_syncs SET status = 'cancelled', finished_at = now()
       WHERE source_id = $1 AND id = $2 AND status = 'running'`,
      [sourceId, id],
    );
  }

  /** Takes the running syncs that have waited longest for a process. A user's new one, or a gap's, comes first. */
  async claim(count: number): Promise<Sync[]> {
    const rows = await this.database.rows<Row>(
      `UPDATE source_syncs sync SET lease = gen_random_uuid(), leased_until = ${LEASE_END}
       FROM sources s WHERE s.id = sync.source_id AND sync.id = ANY(ARRAY(
         SELECT id FROM source_syncs WHERE status = 'running' AND leased_until <= now()
         ORDER BY leased_until LIMIT $1 FOR UPDATE SKIP LOCKED))
       RETURNING sync.*, ${SYNCED_FROM} AS synced_from`,
      [count],
    );
    return rows.map((row) => ({ ...row, plan: row.plan ?? resumedPlan(row.kinds, row.kind!, row.cursor) }));
  }

  /** Puts a sync at the end of the queue. */
  async release({ id, lease }: Sync): Promise<void> {
    const sql = 'UPDATE source_syncs SET lease = NULL, leased_until = now() WHERE id = $1 AND lease = $2';
    await this.database.rows(sql, [id, lease]);
  }

  /** Extends each lease, and stores why its sync is not getting on. */
  async renew(turns: { lease: string; reason: string | null }[]): Promise<void> {
    await this.database.rows(
      `UPDATE source_syncs sync SET leased_until = ${LEASE_END}, stalled_reason = turn.reason
       FROM unnest($1::text[], $2::text[]) turn(lease, reason) WHERE status = 'running' AND sync.lease::text = turn.lease`,
      [turns.map(({ lease }) => lease), turns.map(({ reason }) => reason && storableText(reason))],
    );
  }

  /** Whether ingest has yet to tell a page of a sync that still runs. It tells none of a deleted source. */
  async awaitsPage(id: string, page: number): Promise<boolean> {
    const sql = `SELECT FROM source_syncs sync JOIN sources s ON s.id = source_id
      WHERE sync.id = $1 AND status = 'running' AND told_pages < $2 AND s.deleted_at IS NULL`;
    return (await this.database.rows(sql, [id, page])).length > 0;
  }

  /** False if the sync has been cancelled, or taken over. The last page of one that is cancelled still counts. */
  async save(sync: Sync): Promise<boolean> {
    const { id, lease, status, kind, plan, remaining, checked, skipped, error } = sync;
    const [saved] = await this.database.rows<{ status: Sync['status'] }>(
      `UPDATE source_syncs SET kind = $4, plan = $5, remaining = $6, checked = $7, skipped = $8, error = $9,
         stalled_reason = NULL, status = CASE status WHEN 'running' THEN $3 ELSE status END,
         finished_at = coalesce(finished_at, CASE WHEN $3 <> 'running' THEN now() END)
       WHERE id = $1 AND lease = $2 RETURNING status`,
      [id, lease, status, kind, plan, remaining, checked, skipped, error && storableText(error)],
    );
    return saved?.status === status;
  }
}
