import { Injectable } from '@nestjs/common';
import { builtInEntries } from '#contracts';
import { Conditions } from '../storage/conditions.js';
import { LogReader } from '../storage/log-reader.service.js';
import { PAGE_BYTES } from '../storage/log.js';
import type { SeqRange } from '../storage/search-index.repository.js';
import { limitToSlice, type LogSlice } from '../storage/search-index.service.js';
import type { EventQuery } from './events.schemas.js';

export interface EventRow {
  id: string;
  seq: number;
  type: string;
  store_id: string;
  entity_id: string;
  source_id: string | null;
  traceparent: string;
  endpoint_ids: string[];
  unfiltered_ids: string[] | null;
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

export interface EventFilter extends EventScope, EventQuery {
  id?: string;
  /** Leaves out what sources tell of their entities, all of which is found by its `entity_id`. */
  withoutStories?: boolean;
}

const COLUMNS =
  'id, seq, type, store_id, entity_id, source_id, traceparent, endpoint_ids, unfiltered_ids, listed, accepted_at, erased_at';

interface Bounds extends SeqRange {
  head: number;
}

/** `created_at` has no index. Its span becomes a range of `seq`: by whole hours, and by finer marks at both ends. */
const CREATED_IN = `
  SELECT coalesce(min(first_seq), 1) AS first, coalesce(max(last_seq), 0) AS last
  FROM (
    SELECT * FROM event_hours WHERE created_from > $1::timestamptz - interval '10 s' AND created_from <= $2::timestamptz - interval '1 hour'
    UNION ALL SELECT * FROM event_marks WHERE created_from > $1 - interval '10 s' AND created_from < least($2, $1 + interval '1 hour')
    UNION ALL SELECT * FROM event_marks WHERE created_from > greatest($1, $2 - interval '1 hour') AND created_from < $2) marks`;

const builtInTypes = () => [...builtInEntries().values()].map(({ type }) => type);

const scoped = ({ storeIds, receiverId }: EventScope) =>
  new Conditions().among('store_id', storeIds).add('? = ANY(endpoint_ids) AND erased_at IS NULL', receiverId);

@Injectable()
export class EventsRepository {
  constructor(private readonly log: LogReader) {}

  /** An id has several rows only if it was published again: the newest one that is listed in the feed counts. */
  async find(scope: EventScope, id: string): Promise<EventRow | undefined> {
    const where = scoped(scope).add('id = ?', id);
    const [row] = await this.log.rows<EventRow>(
      `SELECT ${COLUMNS}, body FROM events WHERE ${where.sql} ORDER BY listed DESC, accepted_at DESC LIMIT 1`,
      where.values,
    );
    return row;
  }

  /** The events of a slice beyond `reached`. `isCut` says that `limit` or their size ended them. */
  async read(
    filter: Omit<EventFilter, 'limit' | 'payload'>,
    slice: LogSlice,
    reached: number | undefined,
    limit: number,
  ): Promise<{ rows: EventRow[]; isCut: boolean }> {
    const { order } = filter;
    const where = scoped(filter)
      .add('listed')
      .add(order === 'asc' ? 'seq > ?' : 'seq < ?', reached)
      .add('created_at > ?', filter.created_after)
      .add('created_at < ?', filter.created_before)
      .add('id = ?', filter.id)
      .add('entity_id = ?', filter.entity_id)
      .add('source_id = ?', filter.source_id)
      .add('? = ANY(endpoint_ids)', filter.endpoint_id)
      .add('(source_id IS NULL OR type <> ALL(?))', filter.withoutStories && builtInTypes())
      .typed('type', filter.type);
    const seq = limitToSlice(where, 'events', slice, (filter.id ?? filter.entity_id) !== undefined);
    const found = await this.log.rows<Omit<EventRow, 'body'> & { body: Buffer | null }>(
      `SELECT ${COLUMNS},
         CASE WHEN sum(octet_length(body)) OVER (ORDER BY seq ${order}) - octet_length(body) < ${PAGE_BYTES} THEN body END AS body
       FROM (SELECT * FROM events WHERE ${where.sql} ORDER BY ${seq} ${order} LIMIT ${where.param(limit)}) page
       ORDER BY seq ${order}`,
      where.values,
    );
    const rows = found.filter((row): row is EventRow => row.body !== null);
    return { rows, isCut: found.length === limit || rows.length < found.length };
  }

  /** The range of `seq` that is beyond `position` and may have the query's span of time, and the `head` of the log. */
  async bounds({ order, created_after, created_before }: EventQuery, position: number | undefined): Promise<Bounds> {
    const head = await this.log.head();
    const span = [created_after ?? '-infinity', created_before ?? 'infinity'];
    const [created] = (created_after ?? created_before) ? await this.log.rows<SeqRange>(CREATED_IN, span) : [];
    const { first, last } = created ?? { first: 0, last: head };
    if (position === undefined) return { head, first, last };
    return order === 'asc'
      ? { head, first: Math.max(first, position + 1), last }
      : { head, first, last: Math.min(last, position - 1) };
  }
}
