import type { Step } from '#contracts';
import { timeOf, type Queryable } from '#database';

const NEWER = 'excluded.sequence > d.sequence';

const UPSERT = `
  WITH input AS NOT MATERIALIZED (
    SELECT number, item->>1 AS event_id, item->>2 AS endpoint_id, item, item->5 AS step
    FROM jsonb_array_elements($1) WITH ORDINALITY AS rows(item, number)),
  written AS (
    INSERT INTO deliveries AS d (accepted_at, updated_at, sequence, status_code, event_id, endpoint_id, type, store_id, status, steps)
    SELECT ${timeOf('(item->0)::float8')}, ${timeOf("(step->'at')::float8")}, (step->'sequence')::bigint,
      (step#>>'{attempt,status_code}')::smallint, event_id, endpoint_id, item->>3, item->>4, step->>'status', jsonb_build_array(step)
    FROM input
    ON CONFLICT (accepted_at, event_id, endpoint_id) DO UPDATE SET
      steps = d.steps || excluded.steps,
      sequence = greatest(d.sequence, excluded.sequence),
      updated_at = greatest(d.updated_at, excluded.updated_at),
      status = CASE WHEN ${NEWER} THEN excluded.status ELSE d.status END,
      status_code = CASE WHEN excluded.steps->0 ? 'attempt' AND (${NEWER} OR d.status_code IS NULL)
        THEN excluded.status_code ELSE d.status_code END
    WHERE excluded.sequence > 0 AND NOT d.steps @> excluded.steps
    RETURNING event_id, endpoint_id)
  SELECT number FROM input
  WHERE (SELECT count(*) FROM written) < $2
    AND NOT EXISTS (SELECT FROM written w WHERE (w.event_id, w.endpoint_id) = (input.event_id, input.endpoint_id))`;

const compare = (a: string, b: string): number => (a === b ? 0 : a < b ? -1 : 1);

/** Writers that lock rows in one order cannot deadlock. */
const byKey = (a: Step, b: Step): number =>
  a.event.accepted_at - b.event.accepted_at || compare(a.event.id, b.event.id) || compare(a.endpoint_id, b.endpoint_id);

/**
 * Adds steps to their deliveries, in any order: the highest sequence sets the status. No two may be of one delivery.
 * Gives those that the log did not have yet.
 */
export async function writeSteps(database: Queryable, unsorted: readonly Step[]): Promise<readonly Step[]> {
  const steps = unsorted.toSorted(byKey);
  const rows = steps.map(({ event, endpoint_id, sequence, status, at, reason, next_attempt_at, attempt }) => [
    event.accepted_at,
    event.id,
    endpoint_id,
    event.type,
    event.store_id,
    { sequence, status, at, reason, next_attempt_at, attempt },
  ]);
  const known = await database.rows<{ number: number }>(UPSERT, [JSON.stringify(rows), rows.length]);
  const repeats = new Set(known.map(({ number }) => number - 1));
  return repeats.size === 0 ? steps : steps.filter((_, index) => !repeats.has(index));
}
