import { Injectable } from '@nestjs/common';
import { storableJson, type Source } from '#contracts';
import { Database, openSourceSecrets } from '#database';
import { SecretBox } from '#runtime';
import { LEASE_END } from '../lease.js';
import type { Finding } from './findings.js';

/** A source that this process alone may check, until it lets go or stops renewing the lease. */
export interface Watch {
  source: Source;
  lease: string;
  version: number;
  deleted: boolean;
  subscribed_url: string | null;
  renewals: number;
  in_order_at: Date | null;
  faulty_since: Date | null;
}
type Row = Omit<Watch, 'source'> & Omit<Source, 'secrets'> & { secrets: string };

@Injectable()
export class WatchRepository {
  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
  ) {}

  /** Takes sources whose time has come, or that have changed since their last check. */
  claimDue(count: number): Promise<Watch[]> {
    return this.claimWhere('s.deleted_at IS NULL AND (next_check_at <= now() OR checked_version <> s.version)', count);
  }

  /** Undefined while another holds it. */
  async claim(id: string): Promise<Watch | undefined> {
    return (await this.claimWhere('s.id = $2', 1, id))[0];
  }

  async renew(leases: string[]): Promise<void> {
    await this.database.rows(`UPDATE source_watch SET leased_until = ${LEASE_END} WHERE lease = ANY($1)`, [leases]);
  }

  async release(leases: string[]): Promise<void> {
    const sql = `UPDATE source_watch SET lease = NULL, leased_until = '-infinity' WHERE lease = ANY($1)`;
    await this.database.rows(sql, [leases]);
  }

  /** Makes each source due that has been checked before. */
  async makeAllDue(): Promise<void> {
    await this.database.rows('UPDATE source_watch SET next_check_at = now() WHERE checked_at IS NOT NULL');
  }

  /** Keeps a check that breaks off from being tried again at once, over and over. */
  async postpone({ lease, version }: Watch, ms: number): Promise<void> {
    await this.database.rows(
      `UPDATE source_watch SET checked_version = $2, next_check_at = now() + $3 * interval '1 ms' WHERE lease = $1`,
      [lease, version, ms],
    );
  }

  /** From now on Cartwire looks after the webhooks to this address. */
  async subscribed({ source, renewals }: Watch, url: string): Promise<void> {
    await this.database.rows(
      `UPDATE source_watch SET subscribed_url = $2, subscribed_at = now(), renewals = renewals - $3
       WHERE source_id = $1`,
      [source.id, url, renewals],
    );
  }

  /** Has the next check, which is due at once, make the webhooks again. */
  async renewWebhooks({ source }: Watch): Promise<void> {
    const sql = 'UPDATE source_watch SET renewals = renewals + 1, next_check_at = now() WHERE source_id = $1';
    await this.database.rows(sql, [source.id]);
  }

  async restored({ source }: Watch, topics: string[]): Promise<void> {
    const sql = 'UPDATE source_watch SET restored_at = now(), restored_topics = $2 WHERE source_id = $1';
    await this.database.rows(sql, [source.id, topics]);
  }

  /** How many of the shop's messages and pings have reached ingest. */
  async heardCount(id: string): Promise<number> {
    const [row] = await this.database.rows<{ count: number }>(
      `SELECT coalesce(sum(count), 0)::float8 AS count FROM source_activity
       WHERE source_id = $1 AND outcome IN ('signed', 'pinged')`,
      [id],
    );
    return row!.count;
  }

  async checked({ lease, version }: Watch, findings: Finding[], nextInMs: number): Promise<void> {
    await this.database.rows(
      `UPDATE source_watch SET checked_at = now(), checked_version = $2, findings = $3,
         next_check_at = now() + $4 * interval '1 ms' WHERE lease = $1`,
      [lease, version, storableJson(findings), nextInMs],
    );
  }

  private async claimWhere(condition: string, count: number, ...values: unknown[]): Promise<Watch[]> {
    const rows = await this.database.rows<Row>(
      `WITH chosen AS MATERIALIZED (
         SELECT s.* FROM source_watch w JOIN sources s ON s.id = source_id WHERE leased_until < now() AND ${condition}
         ORDER BY next_check_at LIMIT $1 FOR UPDATE OF w SKIP LOCKED FOR SHARE OF s SKIP LOCKED)
       UPDATE source_watch SET lease = gen_random_uuid(), leased_until = ${LEASE_END} FROM chosen s WHERE s.id = source_id
       RETURNING id, platform, store_id, options, secrets, version, deleted_at IS NOT NULL AS deleted,
         lease, subscribed_url, renewals, in_order_at, faulty_since`,
      [count, ...values],
    );
    return rows.map(({ id, platform, store_id, options, secrets, ...watch }) => ({
      ...watch,
      source: { id, platform, store_id, options, ...openSourceSecrets(this.box, secrets) },
    }));
  }
}
