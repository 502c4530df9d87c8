import type { Queryable } from '../database.js';

export interface StoredOffset {
  topic: string;
  partition: number;
  /** The first offset that Postgres may not have yet. */
  offset: number;
}

/** SQL: what differs after any restore, failover or restart. */
export const INCARNATION = `concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), 'consumer_offsets'::regclass::oid,
  (SELECT oid FROM pg_database WHERE datname = current_database()))`;

/**
 * A consumer group's offsets, kept in the database that it writes to. A backup then has them too, so after a
 * restore they tell the group what it has to read again.
 */
export class StoredOffsets {
  /** That of the database which the offsets were loaded from. */
  private incarnation: string | undefined;

  /**
   * A database can also lose what was written since the last save, and no offset shows that. With `rereads`, for a
   * group whose writes can be repeated at no cost, a save fails if the database may be another than was loaded from.
   */
  constructor(
    private readonly database: Queryable,
    private readonly group: string,
    private readonly options = { rereads: false },
  ) {}

  async load(): Promise<StoredOffset[]> {
    if (this.options.rereads)
      this.incarnation = (await this.database.rows<{ name: string }>(`SELECT ${INCARNATION} AS name`))[0]!.name;
    return this.database.rows(
      'SELECT topic, partition, next_offset AS "offset" FROM consumer_offsets WHERE consumer_group = $1',
      [this.group],
    );
  }

  /** Saves nothing and gives false if a stored offset is below its `previous`, which only a restore brings about. */
  async save(offsets: readonly (StoredOffset & { previous: number })[]): Promise<boolean> {
    const [row] = await this.database.rows<{ saved: boolean }>(
      `WITH given AS (
         SELECT g.*, stored.next_offset FROM json_to_recordset($2) AS g(topic text, partition integer, "offset" bigint, previous bigint)
         LEFT JOIN consumer_offsets stored ON (consumer_group, stored.topic, stored.partition) = ($1, g.topic, g.partition)),
       checked AS (SELECT NOT EXISTS (SELECT FROM given WHERE next_offset < previous)
         AND coalesce($3 = ${INCARNATION}, true) AS saved),
       written AS (
         INSERT INTO consumer_offsets SELECT $1, topic, partition, "offset" FROM given, checked
         WHERE saved AND next_offset IS DISTINCT FROM "offset"
         ON CONFLICT (consumer_group, topic, partition) DO UPDATE SET next_offset = excluded.next_offset)
       SELECT saved FROM checked`,
      [this.group, JSON.stringify(offsets), this.incarnation],
    );
    return row!.saved;
  }
}
