import { entityIdOf, LIMITS, type MatchedEvent } from '#contracts';
import { CopyRows, millisecondsOf, timeOf, type Database, type Queryable } from '#database';

const COLUMNS = [
  ...['accepted_at', 'created_at', 'seq', 'topic_offset', 'topic_partition', 'fingerprint', 'listed', 'id', 'type'],
  ...['store_id', 'entity_id', 'source_id', 'traceparent', 'endpoint_ids', 'unfiltered_ids', 'body'],
];
const ROW_BYTES = 400;
const MARK_MS = 10_000;

/** A row that has the id of an event that is being written. */
interface SameIdRow {
  id: string;
  accepted_at: number;
  listed: boolean;
}

/** Reserves a `seq` for each event, and finds the rows that have their ids. */
async function lookAhead(transaction: Queryable, events: readonly MatchedEvent[]) {
  // One writer at a time, so that `seq` rises in the order of commits and no cursor steps over a late row.
  // Until a new day's table is analysed, Postgres would rather read all of it than ask its index a thousand times.
  await transaction.rows(
    `SELECT pg_advisory_xact_lock(hashtext('cartwire.events')), set_config('enable_seqscan', 'off', true)`,
  );
  const earliest = events.reduce((time, { event }) => Math.min(time, event.accepted_at), Infinity);
  const [found] = await transaction.rows<{ last: number; sameId: SameIdRow[] | null }>(
    `SELECT setval('event_seq', nextval('event_seq') + $3 - 1) AS last, (
       SELECT json_agg(json_build_object('id', id, 'accepted_at', ${millisecondsOf('accepted_at')}, 'listed', listed))
       FROM events WHERE id = ANY (string_to_array($1, E'\\n')) AND accepted_at > $2) AS "sameId"`,
    [events.map(({ event }) => event.id).join('\n'), new Date(earliest - LIMITS.repeatWindowMs), events.length],
  );
  const sameId = new Map<string, SameIdRow[]>();
  for (const row of found!.sameId ?? []) sameId.set(row.id, [...(sameId.get(row.id) ?? []), row]);
  return { firstSeq: found!.last - events.length + 1, sameId };
}

/** An event that is matched again, under other settings, can have gained endpoints. */
async function addEndpoints(transaction: Queryable, events: readonly MatchedEvent[]): Promise<void> {
  const rows = events.map(({ event: { id, accepted_at }, endpoint_ids, unfiltered_ids }) => ({
    id,
    accepted_at,
    endpoint_ids,
    unfiltered_ids,
  }));
  await transaction.rows(
    `UPDATE events e SET endpoint_ids = ARRAY(SELECT DISTINCT unnest(e.endpoint_ids || r.endpoint_ids)),
       unfiltered_ids = e.unfiltered_ids || r.unfiltered_ids
     FROM json_to_recordset($1) AS r(id text, accepted_at float8, endpoint_ids text[], unfiltered_ids text[])
     WHERE e.id = r.id AND e.accepted_at = ${timeOf('r.accepted_at')} AND NOT e.endpoint_ids @> r.endpoint_ids`,
    [JSON.stringify(rows)],
  );
}

/** For each span of `created_at`, the range of `seq` that holds its events. */
class Marks {
  private readonly ranges = new Map<number, { first: number; last: number }>();

  add(createdAt: number, seq: number): void {
    const from = Math.floor(createdAt / MARK_MS) * MARK_MS;
    const range = this.ranges.get(from);
    if (range) range.last = seq;
    else this.ranges.set(from, { first: seq, last: seq });
  }

  async write(transaction: Queryable): Promise<void> {
    await transaction.rows(
      `INSERT INTO event_marks AS m
       SELECT ${timeOf('ms')}, first, last FROM json_to_recordset($1) AS r(ms float8, first bigint, last bigint)
       ON CONFLICT (created_from) DO UPDATE SET last_seq = greatest(m.last_seq, excluded.last_seq)`,
      [JSON.stringify([...this.ranges].map(([ms, range]) => ({ ms, ...range })))],
    );
  }
}

/**
 * Writes events, of which no two may have one id. Writing one again changes nothing.
 * Gives the first one's `seq`, if they follow each other in the log without a gap.
 */
export function writeEvents(database: Database, events: readonly MatchedEvent[]): Promise<number | undefined> {
  return database.transaction(async (transaction) => {
    const { firstSeq, sameId } = await lookAhead(transaction, events);
    const bytes = events.reduce(
      (sum, one) => sum + ROW_BYTES + one.event.body.length + 24 * one.endpoint_ids.length,
      0,
    );
    const rows = new CopyRows('events', COLUMNS, bytes);
    const marks = new Marks();
    const logged: MatchedEvent[] = [];
    for (const [place, matched] of events.entries()) {
      const { event } = matched;
      const others = sameId.get(event.id);
      if (others?.some(({ accepted_at }) => accepted_at === Math.round(event.accepted_at))) {
        logged.push(matched);
        continue;
      }
      const isRepeat = others?.some(
        ({ listed, accepted_at }) => listed && Math.abs(accepted_at - event.accepted_at) < LIMITS.repeatWindowMs,
      );
      const createdAt = Date.parse(matched.created_at);
      marks.add(createdAt, firstSeq + place);
      rows
        .row()
        .timestamptz(event.accepted_at)
        .timestamptz(createdAt)
        .bigint(firstSeq + place)
        .bigint(event.offset)
        .integer(event.partition)
        .integer(matched.fingerprint)
        .boolean(!matched.test && !isRepeat)
        .text(event.id)
        .text(event.type)
        .text(event.store_id)
        .text(entityIdOf(event.entity))
        .text(event.source_id ?? undefined)
        .text(event.traceparent)
        .textArray(matched.endpoint_ids)
        .textArray(matched.unfiltered_ids)
        .bytea(event.body);
    }
    await transaction.copy(rows);
    await marks.write(transaction);
    if (logged.length === 0) return firstSeq;
    await addEndpoints(transaction, logged);
    return undefined;
  });
}
