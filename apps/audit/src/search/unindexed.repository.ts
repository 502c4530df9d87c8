import type { Queryable } from '#database';
import type { UnindexedEvent } from './index-batch.js';
import type { WrittenBatch } from './written-batches.service.js';

/** A batch is read in one piece, by the thread that also writes the log. */
const BATCH_EVENTS = 5000;
const BATCH_BYTES = 8 << 20;

export interface IndexProgress {
  /** The last `seq` of the log, and of the index. `seq` rises in the order of commits, so none can still appear below. */
  head: number;
  indexed: number;
  /** Whether events have changed since they were indexed. */
  changes: boolean;
}

export async function readProgress(database: Queryable): Promise<IndexProgress> {
  const [row] = await database.rows<IndexProgress>(
    `SELECT (SELECT coalesce(max(seq), 0) FROM events) AS head,
       (SELECT coalesce(max(last_seq), 0) FROM search_segments) AS indexed, EXISTS (SELECT FROM search_changes) AS changes`,
  );
  return row!;
}

/** Whether the log still has these batches in their places. A restored one may have given those to other events. */
export async function areLogged(database: Queryable, batches: readonly WrittenBatch[]): Promise<boolean> {
  const rows = await database.rows<{ id: string }>('SELECT id FROM events WHERE seq = ANY($1) ORDER BY seq + 0', [
    batches.map(({ last_seq }) => last_seq),
  ]);
  return batches.every(({ last_id }, index) => rows[index]?.id === last_id);
}

const firstOf = (condition: string) => `
  SELECT seq, round(date_part('epoch', accepted_at) * 1000) AS accepted, nullif(entity_id, id) AS entity_id, body,
    concat_ws(' ', type, store_id, coalesce(source_id, ''), array_to_string(endpoint_ids, ' ')) AS route
  FROM (SELECT *, sum(octet_length(body)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) - octet_length(body) AS bytes_before
        FROM (SELECT * FROM events WHERE ${condition} ORDER BY seq LIMIT ${BATCH_EVENTS}) batch) e
  WHERE bytes_before < ${BATCH_BYTES} ORDER BY seq`;

export const eventsAfter = (database: Queryable, seq: number): Promise<UnindexedEvent[]> =>
  database.rows(firstOf('seq > $1'), [seq]);

/** Those of the events at these rising positions that the log still has, in batches. */
export async function* eventsAt(database: Queryable, seqs: readonly number[]): AsyncGenerator<UnindexedEvent[]> {
  for (let rest = seqs; rest.length > 0;) {
    const asked = rest.slice(0, BATCH_EVENTS);
    const events = await database.rows<UnindexedEvent>(firstOf('seq = ANY($1)'), [asked]);
    if (events.length > 0) yield events;
    const reached = events.at(-1)?.seq ?? asked.at(-1)!;
    rest = rest.filter((seq) => seq > reached);
  }
}
