import type { Queryable } from '#database';
import type { Caller } from '../access/caller.js';
import { Conditions } from '../storage/conditions.js';
import { newestFirst } from '../storage/newest-first.js';
import type { RejectedFilter, RejectedQuery, RejectedView } from './rejected.schemas.js';

/** A filter together with the caller's stores; null means all. */
export type RejectedSelection = RejectedFilter & { storeIds: string[] | null; ids?: string[] };

/** What a job may take. It ends with the present, since a record that is rejected again is a new one. */
export const selectionFor = <Request extends RejectedFilter>({ storeIds }: Caller, request: Request) => ({
  ...request,
  storeIds,
  until: new Date(Math.min(Date.now(), request.until?.getTime() ?? Infinity)),
});

export type RejectedRow = Omit<RejectedView, 'rejected_at' | 'resubmitted_at' | 'dismissed_at'> & {
  rejected_at: Date;
  resubmitted_at: Date | null;
  dismissed_at: Date | null;
};
export type RejectedInput = Pick<RejectedRow, 'id' | 'code' | 'source_id' | 'store_id' | 'rejected_at'> & {
  headers: Record<string, string>;
  value: Buffer;
};

const IS = {
  open: 'erased_at IS NULL AND resubmitted_at IS NULL AND dismissed_at IS NULL',
  resubmitted: 'erased_at IS NULL AND resubmitted_at IS NOT NULL',
  dismissed: 'erased_at IS NULL AND dismissed_at IS NOT NULL',
  erased: 'erased_at IS NOT NULL',
};
const STATUS = `CASE ${Object.entries(IS)
  .map(([status, is]) => `WHEN ${is} THEN '${status}'`)
  .join(' ')} END`;
/** What came from an internal topic is nothing that ingest could read. */
const RESUBMITTABLE = `(${IS.open} AND NOT truncated
  AND (source_id IS NOT NULL OR coalesce(origin->>'topic' ~ '^(inbox$|events[.])', false)))`;
/** The records that an action can take. Broken JSON is no better the second time, so a job passes over it. */
const TAKEN = { open: IS.open, resubmittable: RESUBMITTABLE, unmended: `${RESUBMITTABLE} AND code <> 'invalid_json'` };
export type Taken = keyof typeof TAKEN;

const SHOWN = `id, ${STATUS} AS status, rejected_at, resubmitted_at, dismissed_at, outcome, successor_id, code,
  reason, origin, source_id, store_id, octet_length(value) AS bytes, truncated, ${RESUBMITTABLE} AS resubmittable`;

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
  const where = conditionsOf(query);
  if (query.status) where.add(IS[query.status]);
  return database.rows(`SELECT ${SHOWN} FROM rejected WHERE ${newestFirst(where, 'rejected_at', query)}`, where.values);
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

export async function countRejected(database: Queryable, selection: RejectedSelection, taken: Taken): Promise<number> {
  const where = conditionsOf(selection).add(TAKEN[taken]);
  const [row] = await database.rows<{ count: number }>(
    `SELECT count(*) FROM rejected WHERE ${where.sql}`,
    where.values,
  );
  return row!.count;
}

/** Up to five of the unknown stores that the open records of the shared inbox name. */
export async function unknownStores(database: Queryable, selection: RejectedSelection): Promise<string[]> {
  const where = conditionsOf(selection).add(`${RESUBMITTABLE} AND code = 'unknown_store' AND source_id IS NULL`);
  const rows = await database.rows<{ store_id: string }>(
    `SELECT DISTINCT store_id FROM rejected WHERE ${where.sql} ORDER BY 1 LIMIT 5`,
    where.values,
  );
  return rows.map(({ store_id }) => store_id);
}

const OLDEST_FIRST = `ORDER BY rejected_at, (origin->'offset')::bigint`;

const oldest = (where: Conditions, limit: number) =>
  `id = ANY(ARRAY(SELECT id FROM rejected WHERE ${where.sql} ${OLDEST_FIRST} LIMIT ${where.param(limit)} FOR UPDATE))`;

/** Marks the oldest as resubmitted and gives them in the order they were read in, which keeps an entity's events in order. */
export function takeResubmittable(
  transaction: Queryable,
  selection: RejectedSelection,
  limit: number,
  jobId?: string,
): Promise<RejectedInput[]> {
  const where = conditionsOf(selection).add(TAKEN[jobId ? 'unmended' : 'resubmittable']);
  return transaction.rows(
    `WITH taken AS (
       UPDATE rejected SET resubmitted_at = now(), job_id = ${where.param(jobId)} WHERE ${oldest(where, limit)} RETURNING *)
     SELECT id, code, source_id, store_id, rejected_at, headers, value FROM taken ${OLDEST_FIRST}`,
    where.values,
  );
}

/** Closes the oldest that are open, and gives their number. */
export async function dismissOpen(
  transaction: Queryable,
  selection: RejectedSelection,
  limit: number,
): Promise<number> {
  const where = conditionsOf(selection).add(IS.open);
  const sql = `UPDATE rejected SET dismissed_at = now() WHERE ${oldest(where, limit)} RETURNING id`;
  return (await transaction.rows(sql, where.values)).length;
}
