import { LIMITS } from '#contracts';
import { millisecondsOf, type Database } from '#database';
import type { Occurrence } from './repeats.js';

interface LoggedOccurrences {
  /** The version of the settings. Asking for it here spares each batch a second round trip. */
  version: number;
  /** Within the repeat window, oldest first. */
  occurrences: Occurrence[] | null;
}

const QUERY = `
  SELECT version, (
    SELECT json_agg(found ORDER BY accepted_at) FROM (
      SELECT id, topic_partition AS partition, topic_offset AS "offset", fingerprint, ${millisecondsOf('accepted_at')} AS accepted_at
      FROM events WHERE id = ANY ($1::text[]) AND events.accepted_at > $2 AND listed) found) AS occurrences
  FROM installation`;

/** What the log knows of these events' ids. */
export function readOccurrences(database: Database, events: readonly Occurrence[]): Promise<LoggedOccurrences> {
  const earliest = events.reduce((time, { accepted_at }) => Math.min(time, accepted_at), Date.now());
  const values = [`{${events.map(({ id }) => id).join()}}`, new Date(earliest - LIMITS.repeatWindowMs).toISOString()];
  return database.lookUp<LoggedOccurrences>('read-occurrences', QUERY, values);
}
