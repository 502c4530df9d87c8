import { EventEmitter } from 'node:events';
import type { Pool, PoolClient } from 'pg';
import { storableText } from '#contracts';
import type { ReceivedEvent } from './events.js';

export interface Claimed {
  id: string;
  body: string;
  failures: number;
}

/** Received events, in tables of the receiver's own database. It emits `stored` when there is new work. */
export class Inbox extends EventEmitter<{ stored: [] }> {
  /** `table` tells the inboxes of one database apart. */
  constructor(
    readonly pool: Pool,
    private readonly table = 'cartwire_inbox',
  ) {
    super();
    if (!/^[a-z_][a-z0-9_]{0,49}$/.test(table))
      throw new TypeError('the table must be named with up to 50 lower-case letters, digits or "_"');
  }

  /** Makes the tables if they are missing. Several processes may call it at once. */
  async setUp(): Promise<void> {
    await this.pool.query(`
      SELECT pg_advisory_xact_lock(hashtext('${this.table}'));
      CREATE TABLE IF NOT EXISTS "${this.table}" (
        id text PRIMARY KEY,
        created_at timestamptz NOT NULL,
        body text,
        due_at timestamptz NOT NULL DEFAULT now(),
        failures integer NOT NULL DEFAULT 0,
        last_error text,
        done_at timestamptz
      );
      CREATE INDEX IF NOT EXISTS ${this.table}_waiting ON "${this.table}" (created_at) WHERE done_at IS NULL;
      CREATE TABLE IF NOT EXISTS ${this.table}_feed (reader text PRIMARY KEY, cursor text NOT NULL)`);
  }

  /** Stores all of the events or none, and gives how many were new. Once it resolves, they may be acknowledged. */
  async store(events: readonly ReceivedEvent[]): Promise<number> {
    // In one order, so that two batches with the same events cannot deadlock.
    const { rowCount } = await this.pool.query(
      `INSERT INTO "${this.table}" (id, created_at, body)
       SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[]) ORDER BY 1 ON CONFLICT DO NOTHING`,
      [
        events.map(({ envelope }) => envelope.id),
        events.map(({ envelope }) => envelope.created_at),
        events.map(({ text }) => text),
      ],
    );
    if (rowCount) this.emit('stored');
    return rowCount ?? 0;
  }

  /** Forgets events that were done so long ago that no repeat of them can come. Gives how many. */
  async prune(olderThanDays = 90): Promise<number> {
    const { rowCount } = await this.pool.query(
      `DELETE FROM "${this.table}" WHERE done_at < now() - $1 * interval '1 day'`,
      [olderThanDays],
    );
    return rowCount ?? 0;
  }

  /** Locks the oldest event that is due, until the transaction ends. */
  async claim(transaction: PoolClient): Promise<Claimed | undefined> {
    const { rows } = await transaction.query<Claimed>(
      `SELECT id, body, failures FROM "${this.table}" WHERE done_at IS NULL AND due_at <= now()
       ORDER BY created_at LIMIT 1 FOR UPDATE SKIP LOCKED`,
    );
    return rows[0];
  }

  /** Only the id is kept, so that customers' data does not pile up here. */
  async markDone(transaction: PoolClient, id: string): Promise<void> {
    await transaction.query(`UPDATE "${this.table}" SET done_at = now(), body = NULL WHERE id = $1`, [id]);
  }

  async postpone(transaction: PoolClient, id: string, seconds: number, error: string): Promise<void> {
    await transaction.query(
      `UPDATE "${this.table}" SET failures = failures + 1, last_error = $3,
         due_at = clock_timestamp() + $2 * interval '1 second' WHERE id = $1`,
      [id, seconds, storableText(error)],
    );
  }

  async cursorOf(reader: string): Promise<string | undefined> {
    const { rows } = await this.pool.query<{ cursor: string }>(
      `SELECT cursor FROM ${this.table}_feed WHERE reader = $1`,
      [reader],
    );
    return rows[0]?.cursor;
  }

  async keepCursor(reader: string, cursor: string): Promise<void> {
    await this.pool.query(
      `INSERT INTO ${this.table}_feed VALUES ($1, $2) ON CONFLICT (reader) DO UPDATE SET cursor = excluded.cursor`,
      [reader, cursor],
    );
  }
}
