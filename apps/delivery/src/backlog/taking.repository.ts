import { LIMITS, type EventRef, type OwnFault } from '#contracts';
import { awaitsHistory, isLeased, millisecondsOf, sameDelivery, timeOf, type Queryable } from '#database';
import type { Task } from '../tasks/task.js';
import type { OpenTasks } from '../tasks/open-tasks.service.js';
import type { DeliveryState, StateName } from '../state/delivery-state.js';
import { loggedSequence } from './logged-sequence.repository.js';

/** Every endpoint's next event waits for the query that takes rows, so each query reads little. */
const BYTES_PER_TAKE = 2 << 20;
export const ROWS_PER_REVIEW = 500;

type Taken = Pick<OpenTasks, 'places' | 'directEntities'>;

export interface FetchRequest {
  endpoint_id: string;
  rows: number;
}

/** The rows of an endpoint that its settings may have changed something for. */
export interface ReviewRequest {
  endpoint_id: string;
  rows: 'all' | 'behind' | 'dead_letter' | 'withdrawn' | 'faulted' | 'outdated_dead_letter';
  after_place?: number;
}

export interface TakenRow {
  task: Task;
  loggedSequence: number;
  /** Whether rows were left out for their size. */
  truncated: boolean;
  /** The version of the settings when the row was read. Asking for it here spares each take a second query. */
  settingsVersion: number;
}

interface Row extends Omit<EventRef, 'source_id'>, Pick<DeliveryState, 'sequence' | 'failures' | 'ordered'> {
  endpoint_id: string;
  place: number;
  state: StateName;
  due_at: number | null;
  fault: OwnFault | null;
  unfiltered: boolean;
  source_id: string | null;
  body: string;
  logged: number;
  truncated: boolean;
  settings_version: number;
}

/** SQL: no process is working on the row `b`, and no command is waiting to change it. `$1` and `$2` are what this process has {@link Taken}. */
const IS_FREE = `b.place NOT IN (SELECT unnest($1::bigint[])) AND NOT ${isLeased('b')}
  AND b.endpoint_id || b.entity NOT IN (SELECT unnest($2::text[]))
  AND NOT EXISTS (SELECT FROM commands c WHERE ${sameDelivery('c', 'b')} AND c.step IS NULL OFFSET 0)`;

const ofBody = (what: (body: string) => string) =>
  `coalesce(${what('body')}, (SELECT ${what('shared.body')} FROM backlog_bodies shared WHERE shared.id = body_id))`;

function takenRowOf(row: Row, queuedAt: number): TakenRow {
  const { id, type, store_id, entity, accepted_at, partition, offset, traceparent } = row;
  const source_id = row.source_id ?? undefined;
  const body = Buffer.from(row.body);
  const state: DeliveryState = {
    name: row.state,
    sequence: row.sequence,
    failures: row.failures,
    ordered: row.ordered,
    test: false,
    waitsInBacklog: true,
    acceptedAt: accepted_at,
    dueAt: row.due_at ?? undefined,
    fault: row.fault ?? undefined,
  };
  const task: Task = {
    event: { id, type, store_id, entity, accepted_at, partition, offset, traceparent, source_id, body },
    endpointId: row.endpoint_id,
    state,
    unfiltered: row.unfiltered,
    queuedAt,
    pendingCommit: undefined,
    row: { place: row.place, state },
    settled: false,
  };
  return { task, loggedSequence: row.logged, truncated: row.truncated, settingsVersion: row.settings_version };
}

/** Reads the rows that `chosen` selects, in the order of its `turn`, until their bodies fill a take. */
async function take(
  database: Queryable,
  taken: Taken,
  { chosen, values, bodies }: { chosen: string; values: unknown[]; bodies: boolean },
): Promise<TakenRow[]> {
  const rows = await database.rows<Row>(
    `SELECT place, endpoint_id, state, sequence, failures, ordered, unfiltered, fault, event_id AS id, type, store_id, entity,
       source_id, traceparent, topic_partition AS partition, topic_offset AS "offset", all_bytes > ${BYTES_PER_TAKE} AS truncated,
       ${millisecondsOf('accepted_at')} AS accepted_at, ${millisecondsOf('due_at')} AS due_at, ${loggedSequence('w')} AS logged,
       (SELECT version FROM installation) AS settings_version,
       ${bodies ? ofBody((body) => `convert_from(${body}, 'UTF8')`) : `''`} AS body
     FROM (SELECT *, sum(size) OVER (ORDER BY turn ROWS UNBOUNDED PRECEDING) - size AS bytes_before, sum(size) OVER () AS all_bytes
           FROM (SELECT *, ${bodies ? ofBody((body) => `octet_length(${body})`) : 0} AS size FROM (${chosen}) chosen) sized) w
     WHERE bytes_before < ${BYTES_PER_TAKE}`,
    [`{${[...taken.places].join()}}`, [...taken.directEntities], ...values],
  );
  const queuedAt = Date.now();
  return rows.map((row) => takenRowOf(row, queuedAt));
}

/** Each endpoint's oldest due rows. Endpoints take turns in the order given, so large bodies starve none. */
export const takeDue = (database: Queryable, taken: Taken, requests: readonly FetchRequest[], now: number) =>
  take(database, taken, {
    chosen: `SELECT due.*, due.rank * $5::integer + r.index AS turn
      FROM json_to_recordset($3) AS r(endpoint_id text, rows integer, index integer), LATERAL (
        SELECT *, row_number() OVER (ORDER BY due_at, place) AS rank FROM backlog b
        WHERE b.endpoint_id = r.endpoint_id AND due_at <= ${timeOf('$4')} AND ${IS_FREE} AND NOT ${awaitsHistory('b')}
        ORDER BY due_at, place LIMIT r.rows) due`,
    values: [JSON.stringify(requests.map((request, index) => ({ ...request, index }))), now, requests.length],
    bodies: true,
  });

/** Rows that have waited for too long. A dead letter stays, to keep its entity waiting. */
export const takeExpired = (database: Queryable, taken: Taken, endpointIds: readonly string[]) =>
  take(database, taken, {
    chosen: `SELECT old.*, place AS turn FROM unnest($3::text[]) id, LATERAL (
      SELECT * FROM backlog b WHERE endpoint_id = id AND accepted_at < now() - $4::interval AND held_at < now() - $4::interval
        AND state NOT IN ('dead_letter', 'withdrawn') AND ${IS_FREE} LIMIT ${ROWS_PER_REVIEW}) old LIMIT ${ROWS_PER_REVIEW}`,
    values: [endpointIds, `${LIMITS.heldDays} days`],
    bodies: true,
  });

const REVIEWED: Record<ReviewRequest['rows'], string> = {
  all: 'true',
  behind: `state = 'behind' ORDER BY place`,
  dead_letter: `state = 'dead_letter'`,
  withdrawn: `state = 'withdrawn'`,
  faulted: 'fault IS NOT NULL AND place > r.after_place ORDER BY place',
  outdated_dead_letter: `state = 'dead_letter' AND sequence < ${loggedSequence('b')}`,
};

/** The rows that were asked for, and those of these endpoints whose store is no longer paused. They have no body. */
export function takeForReview(
  database: Queryable,
  taken: Taken,
  requests: readonly ReviewRequest[],
  endpointIds: readonly string[],
): Promise<TakenRow[]> {
  const requested = [...new Set(requests.map(({ rows }) => rows))].map(
    (
      rows,
    ) => `SELECT found.* FROM json_to_recordset($3) AS r(endpoint_id text, rows text, after_place bigint), LATERAL (
      SELECT * FROM backlog b WHERE b.endpoint_id = r.endpoint_id AND ${IS_FREE} AND ${REVIEWED[rows]} LIMIT ${ROWS_PER_REVIEW}) found
      WHERE r.rows = '${rows}'`,
  );
  const resumed = `SELECT found.* FROM stores, LATERAL (
    SELECT * FROM backlog b WHERE store_id = stores.id COLLATE "C" AND state = 'store_paused' AND endpoint_id || '' = ANY($4) AND ${IS_FREE}
    ORDER BY place LIMIT ${ROWS_PER_REVIEW}) found WHERE NOT stores.paused AND $3::json IS NOT NULL`;
  return take(database, taken, {
    chosen: `SELECT DISTINCT ON (place) *, place AS turn
      FROM (${[...requested, resumed].join(' UNION ALL ')} LIMIT ${ROWS_PER_REVIEW}) found ORDER BY place`,
    values: [JSON.stringify(requests), endpointIds],
    bodies: false,
  });
}
