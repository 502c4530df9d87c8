import type { Queryable } from '../database.js';

export interface StoredOffset {
  topic: string;
  partition: number;
  /** The first offset that Postgres may not have yet. */
  offset: number;
}

/**
 * A consumer group's offsets, kept in the database that it writes to. A backup then has them too, so after a
 * restore they tell the group what it has to read again.
 */
export class StoredOffsets {
  constructor(
    private readonly database: Queryable,
    private readonly group: string,
  ) {}

  load(): Promise<StoredOffset[]> {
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
       checked AS (SELECT NOT EXISTS (SELECT FROM given WHERE next_offset < previous) AS saved),
       written AS (
         INSERT INTO consumer_offsets SELECT $1, topic, partition, "offset" FROM given, checked
         WHERE saved AND next_offset IS DISTINCT FROM "offset"
         ON CONFLICT (consumer_group, topic, partition) DO UPDATE SET next_offset = excluded.next_offset)
       SELECT saved FROM checked`,
      [this.group, JSON.stringify(offsets)],
    );
    return row!.saved;
  }
}
