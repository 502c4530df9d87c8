import type { Queryable } from '#database';
import { readCursor, timeAndId } from '../http/paging.js';
import { Conditions } from '../storage/conditions.js';
import type { RejectedFilter, RejectedQuery, RejectedView } from './rejected.schemas.js';

/** A filter together with the caller's stores; null means all. */
export type RejectedSelection = RejectedFilter & { storeIds: string[] | null; ids?: string[] };

export type RejectedRow = Omit<RejectedView, 'rejected_at' | 'resubmitted_at'> & {
  rejected_at: Date;
  resubmitted_at: Date | null;
};
export type RejectedInput = Pick<RejectedRow, 'id' | 'code' | 'source_id' | 'store_id' | 'rejected_at'> & {
  headers: Record<string, string>;
  value: Buffer;
};

const IS = {
  open: 'erased_at IS NULL AND resubmitted_at IS NULL',
  resubmitted: 'erased_at IS NULL AND resubmitted_at IS NOT NULL',
  erased: 'erased_at IS NOT NULL',
};
const STATUS = `CASE WHEN ${IS.open} THEN 'open' WHEN ${IS.erased} THEN 'erased' ELSE 'resubmitted' END`;
/** What came from an internal topic is nothing that ingest could read. */
const RESUBMITTABLE = `(${IS.open} AND NOT truncated
  AND (source_id IS NOT NULL OR coalesce(origin->>'topic' ~ '^(inbox$|events[.])', false)))`;
const SHOWN = `id, ${STATUS} AS status, rejected_at, resubmitted_at, code, reason, origin, source_id, store_id,
  octet_length(value) AS bytes, truncated, ${RESUBMITTABLE} AS resubmittable`;

const conditionsOf = ({ storeIds, ids, code, store_id, source_id, since, until }: RejectedSelection) =>
  new Conditions()
    // A record on the shared inbox may hold the events of several stores.
    .add(`store_id = ANY(?) AND (source_id IS NOT NULL OR origin->>'topic' <> 'inbox')`, storeIds)
    .among('id', ids)
    .add('code = ?', code)
    .add('store_id = ?', store_id)
    .add('source_id = ?', source_id)
    .add('rejected_at >= ?', since)
    .add('rejected_at < ?', until);

export function listRejected(database: Queryable, query: RejectedSelection & RejectedQuery): Promise<RejectedRow[]> {
  const [time, id] = readCursor(timeAndId, query.cursor) ?? [];
  const where = conditionsOf(query).add('(rejected_at, id) < (?, ?)', time, id);
  if (query.status) where.add(IS[query.status]);
  return database.rows(
    `SELECT ${SHOWN} FROM rejected WHERE ${where.sql} ORDER BY rejected_at DESC, id DESC LIMIT ${where.param(query.limit + 1)}`,
    where.values,
  );
}

export async function findRejected(
  database: Queryable,
  selection: RejectedSelection,
): Promise<(RejectedRow & RejectedInput) | undefined> {
  const where = conditionsOf(selection);
  const [row] = await database.rows<RejectedRow & RejectedInput>(
    `SELECT ${SHOWN}, headers, value FROM rejected WHERE ${where.sql}`,
    where.values,
  );
  return row;
}

export async function countResubmittable(database: Queryable, selection: RejectedSelection): Promise<number> {
  const where = conditionsOf(selection).add(RESUBMITTABLE);
  const [row] = await database.rows<{ count: number }>(
    `SELECT count(*) FROM rejected WHERE ${where.sql}`,
    where.values,
  );
  return row!.count;
}

/** Marks the oldest as resubmitted and gives them in the order they were read in, which keeps an entity's events in order. */
export function takeResubmittable(
  transaction: Queryable,
  selection: RejectedSelection,
  since: Date | null,
  limit: number,
): Promise<RejectedInput[]> {
  const where = conditionsOf(selection).add(RESUBMITTABLE).add('rejected_at >= ?', since);
  const order = `ORDER BY rejected_at, (origin->'offset')::bigint`;
  return transaction.rows(
    `WITH taken AS (
       UPDATE rejected SET resubmitted_at = now()
       WHERE id = ANY(ARRAY(SELECT id FROM rejected WHERE ${where.sql} ${order} LIMIT ${where.param(limit)} FOR UPDATE))
       RETURNING *)
     SELECT id, code, source_id, store_id, rejected_at, headers, value FROM taken ${order}`,
    where.values,
  );
}
