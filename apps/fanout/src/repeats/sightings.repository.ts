import { LIMITS } from '#contracts';
import { millisecondsOf, type Queryable } from '#database';
import type { Sighting } from './repeats.js';

/** What the log knows of these events' ids within the repeat window, oldest first. */
export function readSightings(database: Queryable, events: readonly Sighting[]): Promise<Sighting[]> {
  const earliest = events.reduce((time, { accepted_at }) => Math.min(time, accepted_at), Infinity);
  return database.rows<Sighting>(
    `SELECT id, topic_partition AS partition, topic_offset AS "offset", fingerprint,
       ${millisecondsOf('accepted_at')} AS accepted_at
     FROM events WHERE id = ANY (string_to_array($1, ',')) AND accepted_at > $2 AND listed ORDER BY accepted_at`,
    [events.map(({ id }) => id).join(), new Date(earliest - LIMITS.repeatWindowMs)],
    'read-sightings',
  );
}
