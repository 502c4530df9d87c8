import {
  CopyRows,
  millisecondsOf,
  pageOf,
  readPage,
  TERMS_VERSION,
  timeOf,
  type Postings,
  type Queryable,
  type Transaction,
} from '#database';
import { isFull, type Extent } from './merging.js';

export interface Segment extends Extent {
  id: number;
}

const PAGE_COLUMNS = ['segment_id', 'base_hash', 'last_hash', 'postings'];
/** What a page's row has beside its postings, in COPY's format. */
const PAGE_ROW_BYTES = 40;

const SEGMENTS = `SELECT id, first_seq, last_seq, size, parts, ${millisecondsOf('first_accepted_at')} AS first_accepted,
  ${millisecondsOf('last_accepted_at')} AS last_accepted FROM search_segments`;

/**
 * Says whether this transaction is now the index's one writer. Its queries then go by indexes: until a new day's table
 * is analysed, Postgres would read all of it each second to find a dozen events.
 */
export async function tryLockIndex(transaction: Queryable): Promise<boolean> {
  const [row] = await transaction.rows<{ taken: boolean }>(
    `SELECT pg_try_advisory_xact_lock(hashtext('cartwire.search')) AS taken, set_config('enable_seqscan', 'off', true)`,
  );
  return row!.taken;
}

export const openSegments = (database: Queryable): Promise<Segment[]> =>
  database.rows(
    `${SEGMENTS} WHERE last_seq > (SELECT coalesce(max(last_seq), 0) FROM search_segments WHERE closed) ORDER BY last_seq`,
  );

/** The oldest segment that may have an event which has changed since. */
export async function changedSegment(database: Queryable): Promise<Segment | undefined> {
  const [segment] = await database.rows<Segment>(
    `${SEGMENTS} WHERE last_seq >= (SELECT min(seq) FROM search_changes) ORDER BY last_seq LIMIT 1`,
  );
  return segment;
}

/** Takes the changes up to a segment's end off the queue, and gives their events. */
export async function takeChanges(transaction: Queryable, { last_seq }: Segment): Promise<number[]> {
  const rows = await transaction.rows<{ seq: number }>(
    'WITH taken AS (DELETE FROM search_changes WHERE seq <= $1 RETURNING seq) SELECT DISTINCT seq FROM taken ORDER BY seq',
    [last_seq],
  );
  return rows.map(({ seq }) => seq);
}

/** Deletes segments, and adds their postings to a list, but for those of the events in `except`. */
export async function takePostings(
  transaction: Transaction,
  segments: readonly Segment[],
  postings: Postings,
  except?: ReadonlySet<number>,
): Promise<void> {
  if (segments.length === 0) return;
  const ids = segments.map(({ id }) => Number(id)).join();
  const rows = await transaction.binaryRows(
    `WITH taken AS (DELETE FROM search_segments WHERE id IN (${ids}) RETURNING id, first_seq)
     SELECT first_seq::float8, base_hash, last_hash, postings
     FROM (SELECT * FROM taken ORDER BY first_seq) s, LATERAL (SELECT * FROM search_pages WHERE segment_id = s.id OFFSET 0) p`,
  );
  const keep = (hash: number, seq: number) => except?.has(seq) || postings.add(hash, seq);
  for (const row of rows) readPage(...pageOf(row), keep);
}

export async function addSegment(transaction: Transaction, extent: Extent, postings: Postings): Promise<void> {
  const { first_seq, last_seq, first_accepted, last_accepted, size, parts } = extent;
  const [segment] = await transaction.rows<{ id: number }>(
    `INSERT INTO search_segments (first_seq, last_seq, first_accepted_at, last_accepted_at, size, closed, parts, terms_version)
     VALUES ($1, $2, ${timeOf('$3')}, ${timeOf('$4')}, $5, $6, $7, ${TERMS_VERSION}) RETURNING id`,
    [first_seq, last_seq, first_accepted, last_accepted, size, isFull(extent), parts && JSON.stringify(parts)],
  );
  const pages = postings.toPages(first_seq);
  const bytes = pages.reduce((sum, page) => sum + PAGE_ROW_BYTES + page.postings.length, 0);
  const rows = new CopyRows('search_pages', PAGE_COLUMNS, bytes);
  for (const page of pages)
    rows.row().bigint(segment!.id).integer(page.base_hash).integer(page.last_hash).bytea(page.postings);
  await transaction.copy(rows);
}

/** Deletes one segment whose events were accepted before a time and are all gone. Says whether there was one. */
export async function dropEmptySegment(database: Queryable, before: Date): Promise<boolean> {
  const dropped = await database.rows(
    `DELETE FROM search_segments WHERE id = (
       SELECT id FROM search_segments s
       WHERE last_accepted_at < $1 AND NOT EXISTS (SELECT FROM events WHERE seq BETWEEN s.first_seq AND s.last_seq OFFSET 0)
       LIMIT 1 FOR UPDATE SKIP LOCKED)
     RETURNING 1`,
    [before],
  );
  return dropped.length > 0;
}
