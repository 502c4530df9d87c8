// What all readers of the event log share.
import type { Queryable } from '#database';

/** A page of events ends early once their bodies have passed this size. */
export const PAGE_BYTES = 8 << 20;

export const WHOLE_LOG = { first: 0, last: Number.MAX_SAFE_INTEGER } as const;

/** The `seq` of the newest event, or 0 if the log is empty. */
export const HEAD_OF_LOG = 'SELECT coalesce(max(seq), 0) AS head FROM events';

export async function headOfLog(database: Queryable): Promise<number> {
  const [row] = await database.rows<{ head: number }>(HEAD_OF_LOG);
  return row!.head;
}
