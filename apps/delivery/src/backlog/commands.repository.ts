import type { CommandAction, EventRef } from '#contracts';
import {
  inSameRun,
  isLeased,
  millisecondsOf,
  sameDelivery,
  timeOf,
  type Database,
  type Queryable,
  type Statement,
} from '#database';
import type { DeliveryState, StateName, StepFields } from '../state/delivery-state.js';
import { changeRows, type RowChange } from './finishing.repository.js';
import { putHistoryFirst } from './history.repository.js';
import { lockOrdering, promoteHeads } from './ordering.repository.js';
import { endpointIdsIn } from './survey.repository.js';

/** Live events wait for a round of commands, so each is small. */
const COMMANDS_PER_ROUND = 250;
const BYTES_PER_ROUND = 2 << 20;
/** A step that the log does not have by then is emitted again, since its process may have died first. */
const EMIT_AGAIN_AFTER = `interval '10 s'`;

/** A command, with all that Postgres knows of its delivery. */
export interface Command {
  id: number;
  action: CommandAction;
  seen: number;
  endpoint_id: string;
  /** Null if the delivery has been pruned. */
  event: EventRef | null;
  event_available: boolean;
  /** The step that it gave, if it was applied before. */
  step: StepFields | null;
  /** The highest sequence that the log, the backlog or an applied command has. */
  sequence: number;
  failures: number;
  row: { name: StateName; sequence: number; ordered: boolean } | null;
  leased: boolean;
}

export interface AppliedCommand {
  command: Command;
  /** Undefined if the command changes nothing. */
  step: StepFields | undefined;
  /** The new state of its row in the backlog, if that changes. */
  row: DeliveryState | undefined;
}

/** Deletes the commands whose step the log has. It looks up every applied one there, which is costly for a bulk job's. */
export async function sweepCommands(database: Queryable, { withJobs }: { withJobs: boolean }): Promise<void> {
  await database.rows(
    `DELETE FROM commands WHERE id IN (
       SELECT id FROM commands c WHERE step IS NOT NULL ${withJobs ? '' : 'AND job_id IS NULL'}
         AND sequence <= (SELECT sequence FROM deliveries d WHERE ${sameDelivery('d', 'c')}) FOR UPDATE SKIP LOCKED)`,
  );
}

/** It runs in the prepared pool, whose plans keep to the index under stale statistics too. */
export async function commandedEndpoints({ prepared }: Database): Promise<string[]> {
  const rows = await prepared.rows<{ endpoint_id: string }>(
    `WITH RECURSIVE ${endpointIdsIn('commands')} SELECT endpoint_id FROM ids`,
  );
  return rows.map(({ endpoint_id }) => endpoint_id);
}

/** SQL: the oldest commands of single requests, or of jobs. One query for both would always sort every open command. */
const oldest = (kind: 'job_id IS NULL' | 'job_id IS NOT NULL') =>
  `(SELECT * FROM commands WHERE ${kind} AND endpoint_id = ANY($1) AND (step IS NULL OR emitted_at < now() - ${EMIT_AGAIN_AFTER})
      AND (endpoint_id <> ALL($2) OR action = 'recovered' OR step IS NOT NULL)
    ORDER BY id LIMIT ${COMMANDS_PER_ROUND})`;

const joinOne = (table: string, alias: string, condition: string) =>
  `LEFT JOIN LATERAL (SELECT * FROM ${table} ${alias} WHERE ${condition} LIMIT 1) ${alias} ON true`;

/**
 * Reads at most one command for each delivery. Those of single API requests go ahead of those of the API's bulk jobs.
 * Of the endpoints in `waitingIds`, it reads only those that change no row: a command that is applied already, and a
 * recovery, which is dropped while its delivery may be in flight.
 */
export const readCommands = (
  database: Queryable,
  endpointIds: readonly string[],
  waitingIds: readonly string[],
): Promise<Command[]> =>
  database.rows(
    `SELECT * FROM (
       SELECT c.id, c.action, c.seen, c.endpoint_id, c.step, e.id IS NOT NULL AND e.erased_at IS NULL AS event_available,
         CASE WHEN coalesce(e.type, b.type, d.type) IS NOT NULL THEN json_build_object(
           'id', c.event_id, 'accepted_at', ${millisecondsOf('c.accepted_at')},
           'type', coalesce(e.type, b.type, d.type), 'store_id', coalesce(e.store_id, b.store_id, d.store_id),
           'entity', coalesce(b.entity, e.store_id || '/' || split_part(e.type, '.', 1) || '/' || e.entity_id, c.event_id),
           'partition', coalesce(e.topic_partition, 0), 'offset', coalesce(e.topic_offset, 0),
           'traceparent', coalesce(e.traceparent, b.traceparent, '')) END AS event,
         greatest(0, d.sequence, b.sequence,
           (SELECT max(sequence) FROM commands other WHERE ${sameDelivery('other', 'c')} AND other.step IS NOT NULL)) AS sequence,
         (SELECT count(*) FROM jsonb_to_recordset(d.steps) AS s(sequence bigint, next_attempt_at float8)
          WHERE s.next_attempt_at IS NOT NULL AND ${inSameRun('s.sequence', 'd.sequence')}) AS failures,
         CASE WHEN b.place IS NOT NULL THEN json_build_object('name', b.state, 'sequence', b.sequence, 'ordered', b.ordered) END AS row,
         ${isLeased('c')} AS leased,
         sum(CASE WHEN c.action IN ('replay', 'recovered', 'backfill') THEN octet_length(e.body) END)
           OVER (ORDER BY c.job_id IS NOT NULL, c.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
       FROM (
         SELECT DISTINCT ON (endpoint_id, accepted_at, event_id) * FROM (
           SELECT * FROM (${oldest('job_id IS NULL')} UNION ALL ${oldest('job_id IS NOT NULL')}) either
           ORDER BY job_id IS NOT NULL, id LIMIT ${COMMANDS_PER_ROUND}) first
         ORDER BY endpoint_id, accepted_at, event_id, sequence) c
       ${joinOne('events', 'e', '(e.id, e.accepted_at) = (c.event_id, c.accepted_at)')}
       ${joinOne('deliveries', 'd', sameDelivery('d', 'c'))}
       ${joinOne('backlog', 'b', sameDelivery('b', 'c'))}) known
     WHERE coalesce(bytes_before, 0) < ${BYTES_PER_ROUND}`,
    [endpointIds, waitingIds],
  );

// The body goes from the log to the backlog without leaving Postgres. A row that is there keeps its place in its entity.
const START_RUNS = `
  INSERT INTO backlog AS b (accepted_at, state, due_at, sequence, topic_offset, topic_partition, failures, ordered, unfiltered,
    endpoint_id, event_id, type, store_id, entity, source_id, traceparent, body)
  SELECT e.accepted_at, r.state, CASE WHEN r.state = 'waiting' THEN date_trunc('second', ${timeOf('$2')}) END, r.sequence,
    e.topic_offset, e.topic_partition, r.failures, r.ordered,
    -- Only an attempt proves that the endpoint's filter has taken the event.
    NOT EXISTS (SELECT FROM deliveries d WHERE ${sameDelivery('d', 'c')} AND d.steps @? '$[*].attempt' OFFSET 0),
    c.endpoint_id, e.id, e.type, e.store_id, r.entity, e.source_id, e.traceparent, e.body
  FROM json_to_recordset($1) AS r(id bigint, state text, sequence bigint, failures integer, ordered boolean, entity text)
    JOIN commands c USING (id) ${joinOne('events', 'e', '(e.id, e.accepted_at) = (c.event_id, c.accepted_at) AND e.erased_at IS NULL')}
  WHERE e.id IS NOT NULL ORDER BY e.seq
  ON CONFLICT (endpoint_id, accepted_at, event_id) DO UPDATE SET
    state = excluded.state, due_at = excluded.due_at, sequence = excluded.sequence, failures = excluded.failures,
    ordered = excluded.ordered, fault = NULL, held_at = now(), body = excluded.body, body_id = NULL`;

const startsRun = ({ step }: AppliedCommand) => step?.status === 'held';

/** Call it in a transaction: a command's step is stored with its effect on the backlog, and emitted afterwards. */
export async function storeCommands(
  transaction: Queryable,
  applied: readonly AppliedCommand[],
  taken: ReadonlySet<number>,
): Promise<void> {
  const withRows = applied.filter(({ row }) => row);
  const runs = withRows.filter(startsRun);
  const entitiesOf = (some: AppliedCommand[]) =>
    some
      .filter(({ command, row }) => row!.ordered || command.row?.ordered)
      .map(({ command }) => ({ endpoint_id: command.endpoint_id, entity: command.event!.entity }));
  const run = async (statements: Statement[]) => {
    for (const { text, values } of statements) await transaction.rows(text, values);
  };
  await run(lockOrdering(entitiesOf(withRows).map(({ endpoint_id }) => endpoint_id)));
  const ends = withRows.filter((one) => !startsRun(one));
  await run(changeRows(ends.map(rowChangeOf)));
  if (runs.length > 0) await transaction.rows(START_RUNS, [JSON.stringify(runs.map(runOf)), Date.now()]);
  const history = runs
    .filter(({ command, row }) => command.action === 'backfill' && row!.ordered)
    .map(({ command: { endpoint_id, event } }) => ({
      endpoint_id,
      entity: event!.entity,
      accepted_at: event!.accepted_at,
    }));
  await putHistoryFirst(transaction, history, taken);
  await run(promoteHeads(entitiesOf(runs)));
  await transaction.rows(
    `WITH given AS (SELECT * FROM jsonb_to_recordset($1) AS r(id bigint, step jsonb)),
     dropped AS (DELETE FROM commands WHERE id IN (SELECT id FROM given WHERE step IS NULL))
     UPDATE commands c SET step = given.step, emitted_at = now() FROM given WHERE c.id = given.id AND given.step IS NOT NULL`,
    [JSON.stringify(applied.map(({ command, step }) => ({ id: command.id, step })))],
  );
}

const rowChangeOf = ({ command, row }: AppliedCommand): RowChange => ({
  endpointId: command.endpoint_id,
  eventId: command.event!.id,
  entity: command.event!.entity,
  from: command.row!,
  to: { ...row!, dueAt: undefined },
  unfiltered: false,
});

function runOf({ command, row }: AppliedCommand) {
  const { name, sequence, failures, ordered } = row!;
  return { id: command.id, state: name, sequence, failures, ordered, entity: command.event!.entity };
}
