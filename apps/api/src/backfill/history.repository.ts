// Reads the events that a backfill is for.
import { OWN_TYPE_PREFIX } from '#contracts';
import type { Queryable } from '#database';
import { Conditions, likeOf } from '../storage/conditions.js';
import { headOfLog, PAGE_BYTES } from '../storage/log.js';

/** A page looks at no more of the log than this, however few of its events are wanted. */
const PAGE_SEQS = 100_000;

export interface History {
  endpointId: string;
  /** The endpoint's own patterns. */
  eventTypes: readonly string[];
  /** Null means all. */
  storeIds: string[] | null;
  type: string | undefined;
  since: Date | string | undefined;
  until: Date | string;
}

export interface PastEvent {
  event_id: string;
  accepted_at: Date;
  seq: number;
  /** Null unless it was asked for. */
  body: Buffer | null;
}

/** The events of a history that the endpoint has no delivery of. Its filter is still to be asked. */
export function missingIn({ endpointId, eventTypes, storeIds, type, since, until }: History): Conditions {
  // As in `patternsMatching`, a pattern that begins with `*` leaves Cartwire's own types out.
  const [named, unnamed] = [false, true].map((isWild) =>
    eventTypes.filter((pattern) => pattern.startsWith('*') === isWild).map(likeOf),
  );
  return new Conditions()
    .add('listed AND erased_at IS NULL AND ?::text <> ALL (endpoint_ids)', endpointId)
    .among('store_id', storeIds)
    .add('(type LIKE ANY (?) OR type LIKE ANY (?) AND type NOT LIKE ?)', named, unnamed, `${OWN_TYPE_PREFIX}%`)
    .typed('type', type)
    .add('accepted_at >= ?', since)
    .add('accepted_at < ?', until);
}

/** How many there are, and the `seq` after which they, and any that are logged later, are found. */
export async function surveyHistory(log: Queryable, history: History): Promise<{ total: number; after: number }> {
  const where = missingIn(history);
  const [row] = await log.rows<{ total: number; after: number }>(
    // The `+ 0` keeps Postgres from reading the log in the order of `seq` for the minimum.
    `SELECT count(*) AS total, coalesce(min(seq + 0) - 1, (SELECT max(seq) FROM events), 0) AS after
     FROM events WHERE ${where.sql}`,
    where.values,
  );
  return row!;
}

export interface HistoryPage {
  events: PastEvent[];
  /** The `seq` up to which the log has been read. */
  reached: number;
  isLast: boolean;
}

/** The next events in the order of the log, which is that of each entity. */
export async function readHistory(
  database: Queryable,
  history: History,
  { after, limit, bodies }: { after: number; limit: number; bodies: boolean },
): Promise<HistoryPage> {
  const head = await headOfLog(database);
  const end = Math.min(head, after + PAGE_SEQS);
  const where = missingIn(history).add('seq > ? AND seq <= ?', after, end);
  const events = await database.rows<PastEvent & { found: number }>(
    `SELECT id AS event_id, accepted_at, seq, found, ${bodies ? 'body' : 'NULL AS body'}
     FROM (SELECT *, count(*) OVER () AS found, sum(octet_length(body)) OVER (ORDER BY seq) - octet_length(body) AS bytes_before
           FROM (SELECT id, accepted_at, seq, body FROM events WHERE ${where.sql} ORDER BY seq LIMIT ${where.param(limit)}) page) e
     WHERE bytes_before < ${PAGE_BYTES} ORDER BY seq`,
    where.values,
  );
  const last = events.at(-1);
  const isCut = last !== undefined && (last.found === limit || last.found > events.length);
  return { events, reached: isCut ? last.seq : Math.max(after, end), isLast: !isCut && end === head };
}

/** The `seq` of those events that are older than one of their entity which the endpoint has already got. */
export async function findOvertaken(
  database: Queryable,
  endpointId: string,
  events: readonly PastEvent[],
): Promise<Set<number>> {
  const rows = await database.rows<{ seq: number }>(
    `WITH given AS MATERIALIZED (
       SELECT e.* FROM unnest($2::text[], $3::timestamptz[]) k(id, accepted_at), LATERAL (
         SELECT seq, accepted_at, store_id, split_part(type, '.', 1) AS kind, entity_id FROM events
         WHERE (id, accepted_at) = (k.id, k.accepted_at) AND entity_id <> id OFFSET 0) e),
     latest AS MATERIALIZED (
       SELECT store_id, kind, entity_id, (
         SELECT max(e.seq + 0) FROM events e
         WHERE e.entity_id = first.entity_id AND e.store_id || '' = first.store_id AND split_part(e.type, '.', 1) = first.kind
           AND e.accepted_at >= first.accepted_at AND e.listed AND $1::text = ANY(e.endpoint_ids)
           AND (SELECT status FROM deliveries d
                WHERE (d.accepted_at, d.event_id, d.endpoint_id) = (e.accepted_at, e.id, $1)) = 'delivered') AS delivered
       FROM (SELECT store_id, kind, entity_id, min(accepted_at) AS accepted_at FROM given GROUP BY 1, 2, 3) first)
     SELECT seq FROM given JOIN latest USING (store_id, kind, entity_id) WHERE seq < delivered`,
    [endpointId, events.map(({ event_id }) => event_id), events.map(({ accepted_at }) => accepted_at)],
  );
  return new Set(rows.map(({ seq }) => seq));
}
