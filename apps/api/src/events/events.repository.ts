import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Conditions } from '../storage/conditions.js';
import type { EventQuery } from './events.schemas.js';

/** A page ends early once its bodies have passed this size. */
const PAGE_BYTES = 8 << 20;

export interface EventRow {
  id: string;
  seq: number;
  type: string;
  store_id: string;
  entity_id: string;
  source_id: string | null;
  traceparent: string;
  endpoint_ids: string[];
  listed: boolean;
  accepted_at: Date;
  erased_at: Date | null;
  body: Buffer;
}

/** Which events a caller may read. */
export interface EventScope {
  storeIds: string[] | null;
  /** Only this endpoint's, and none that is erased. */
  receiverId: string | null;
}

const COLUMNS =
  'id, seq, type, store_id, entity_id, source_id, traceparent, endpoint_ids, listed, accepted_at, erased_at';

const scoped = ({ storeIds, receiverId }: EventScope) =>
  new Conditions().among('store_id', storeIds).add('? = ANY(endpoint_ids) AND erased_at IS NULL', receiverId);

@Injectable()
export class EventsRepository {
  constructor(private readonly database: Database) {}

  /** An id has several rows only if it was published again: the newest one that is no doubtful repeat counts. */
  async find(scope: EventScope, id: string): Promise<EventRow | undefined> {
    const where = scoped(scope).add('id = ?', id);
    const [row] = await this.database.rows<EventRow>(
      `SELECT ${COLUMNS}, body FROM events WHERE ${where.sql} ORDER BY listed DESC, accepted_at DESC LIMIT 1`,
      where.values,
    );
    return row;
  }

  /**
   * The events beyond `position`, and the `head` of the log when they were read.
   * `seq` rises in the order of commits, so no event at or below `head` can still appear.
   */
  async page(
    scope: EventScope,
    query: EventQuery,
    position: number | undefined,
  ): Promise<{ rows: EventRow[]; more: boolean; head: number }> {
    const { order, created_after, created_before, limit } = query;
    const { head, first, last } = await this.bounds(query, position);
    if (first > last) return { rows: [], more: false, head };
    const where = scoped(scope)
      .add('listed AND seq BETWEEN ? AND ?', first, last)
      .add('created_at > ?', created_after)
      .add('created_at < ?', created_before)
      .add('entity_id = ?', query.entity_id)
      .add('? = ANY(endpoint_ids)', query.endpoint_id)
      .typed('type', query.type);
    const found = await this.database.rows<Omit<EventRow, 'body'> & { body: Buffer | null }>(
      `SELECT ${COLUMNS},
         CASE WHEN sum(octet_length(body)) OVER (ORDER BY seq ${order}) - octet_length(body) < ${PAGE_BYTES} THEN body END AS body
       FROM (SELECT * FROM events WHERE ${where.sql} ORDER BY seq ${order} LIMIT ${where.param(limit + 1)}) page
       ORDER BY seq ${order}`,
      where.values,
    );
    const rows = found.slice(0, limit).filter((row): row is EventRow => row.body !== null);
    return { rows, more: found.length > rows.length, head };
  }

  /** `created_at` has no index: `event_marks` turns a span of it into a range of `seq`. */
  private async bounds({ order, created_after, created_before }: EventQuery, position: number | undefined) {
    const marks = new Conditions()
      .add(`created_from > ?::timestamptz - interval '10 s'`, created_after)
      .add('created_from < ?', created_before);
    // Behind its cursor, a follower of the feed has no use for a lower bound.
    const narrows = created_before ?? (created_after && (order === 'desc' || position === undefined));
    const [{ head, first, last }] = (await this.database.rows(
      narrows
        ? `SELECT coalesce((SELECT max(seq) FROM events), 0) AS head, coalesce(min(first_seq), 1) AS first, coalesce(max(last_seq), 0) AS last
           FROM event_marks WHERE ${marks.sql}`
        : 'SELECT head, 0 AS first, head AS last FROM coalesce((SELECT max(seq) FROM events), 0) head',
      narrows ? marks.values : [],
    )) as [{ head: number; first: number; last: number }];
    if (position === undefined) return { head, first, last };
    return order === 'asc'
      ? { head, first: Math.max(first, position + 1), last }
      : { head, first, last: Math.min(last, position - 1) };
  }
}
