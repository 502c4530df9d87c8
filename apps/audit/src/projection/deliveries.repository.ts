import { storableJson, type Step } from '#contracts';
import { CopyRows, timeOf, UNIQUE_VIOLATION, type Database, type Queryable } from '#database';

const COLUMNS = [
  ...['accepted_at', 'updated_at', 'sequence', 'status_code'],
  ...['event_id', 'endpoint_id', 'type', 'store_id', 'status', 'steps'],
];
const ROW_BYTES = 400;

const NEWER = 'excluded.sequence > d.sequence';

const UPSERT = `
  WITH written AS (
    INSERT INTO deliveries AS d (${COLUMNS.join()})
    SELECT ${timeOf('line[1]::float8')}, ${timeOf('line[2]::float8')}, line[3]::bigint, nullif(line[4], '')::smallint,
      line[5], line[6], line[7], line[8], line[9], line[10]::jsonb
    FROM (SELECT string_to_array(string_to_table($1 COLLATE "C", E'\\n'), E'\\t') AS line OFFSET 0) lines
    ON CONFLICT (accepted_at, event_id, endpoint_id) DO UPDATE SET
      steps = d.steps || excluded.steps,
      sequence = greatest(d.sequence, excluded.sequence),
      updated_at = greatest(d.updated_at, excluded.updated_at),
      status = CASE WHEN ${NEWER} THEN excluded.status ELSE d.status END,
      status_code = CASE WHEN excluded.steps->0 ? 'attempt' AND (${NEWER} OR d.status_code IS NULL)
        THEN excluded.status_code ELSE d.status_code END
    WHERE excluded.sequence > 0 AND NOT d.steps @> excluded.steps
    RETURNING event_id, endpoint_id)
  SELECT event_id || endpoint_id AS key FROM written WHERE (SELECT count(*) FROM written) < $2
  UNION ALL SELECT NULL WHERE (SELECT count(*) FROM written) = $2`;

const stepsJsonOf = ({ sequence, status, at, reason, next_attempt_at, attempt, error }: Step): string =>
  storableJson([{ sequence, status, at, reason, next_attempt_at, attempt, error }]);

/** Tabs and line breaks part the fields: neither an id nor a type nor JSON holds one, and Postgres reads this fastest. */
function lineOf(step: Step): string {
  const { event, endpoint_id, sequence, status, at, attempt } = step;
  const state = `${event.accepted_at}\t${at}\t${sequence}\t${attempt?.status_code ?? ''}`;
  return `${state}\t${event.id}\t${endpoint_id}\t${event.type}\t${event.store_id}\t${status}\t${stepsJsonOf(step)}`;
}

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
  const rows = await database.rows<{ key: string | null }>(UPSERT, [steps.map(lineOf).join('\n'), steps.length]);
  // One null stands for all of them.
  if (rows[0]?.key === null) return steps;
  const written = new Set(rows.map(({ key }) => key));
  return steps.filter(({ event, endpoint_id }) => written.has(event.id + endpoint_id));
}

/**
 * As {@link writeSteps} and in half the time, for steps whose deliveries are believed to have no row yet.
 * That is wrong only where records are read again, as after a crash.
 */
export async function writeFirstSteps(database: Database, steps: readonly Step[]): Promise<readonly Step[]> {
  const rows = new CopyRows('deliveries', COLUMNS, steps.length * ROW_BYTES);
  for (const step of steps.toSorted(byKey))
    rows
      .row()
      .timestamptz(step.event.accepted_at)
      .timestamptz(step.at)
      .bigint(step.sequence)
      .smallint(step.attempt?.status_code)
      .text(step.event.id)
      .text(step.endpoint_id)
      .text(step.event.type)
      .text(step.event.store_id)
      .text(step.status)
      .jsonb(stepsJsonOf(step));
  try {
    await database.transaction((transaction) => transaction.copy(rows));
    return steps;
  } catch (error) {
    if ((error as { code?: string }).code !== UNIQUE_VIOLATION) throw error;
    return writeSteps(database, steps);
  }
}
