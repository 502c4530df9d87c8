import { millisecondsOf, type Queryable } from '#database';

export interface EndpointBacklog {
  endpoint_id: string;
  /** When its first waiting row is due, in milliseconds. */
  due_at: number | null;
  /** Those of these states that it has rows in. */
  states: ('behind' | 'dead_letter' | 'withdrawn')[];
}

/** SQL: the recursive query `ids`, of each endpoint in a table once. It skips through the index, however long that is. */
export const endpointIdsIn = (table: 'backlog' | 'commands'): string => `ids AS (
  (SELECT endpoint_id FROM ${table} ORDER BY 1 LIMIT 1)
  UNION ALL
  SELECT next.* FROM ids, LATERAL (SELECT endpoint_id FROM ${table} WHERE endpoint_id > ids.endpoint_id ORDER BY 1 LIMIT 1) next)`;

const BLOCKED = `SELECT state, endpoint_id FROM backlog WHERE state IN ('behind', 'dead_letter', 'withdrawn')`;

/** Every endpoint with a backlog. It skips through the indexes, so a long backlog costs no more. */
export const surveyBacklog = (database: Queryable): Promise<EndpointBacklog[]> =>
  database.rows(
    `WITH RECURSIVE ${endpointIdsIn('backlog')},
     blocked AS (
       (${BLOCKED} ORDER BY 1, 2 LIMIT 1)
       UNION ALL
       SELECT next.* FROM blocked b, LATERAL (
         ${BLOCKED} AND (state, endpoint_id) > (b.state, b.endpoint_id) ORDER BY 1, 2 LIMIT 1) next)
     SELECT endpoint_id, coalesce(states, '{}') AS states,
       (SELECT ${millisecondsOf('min(due_at)')} FROM backlog b WHERE b.endpoint_id = ids.endpoint_id) AS due_at
     FROM ids LEFT JOIN (SELECT endpoint_id, array_agg(state) AS states FROM blocked GROUP BY 1) s USING (endpoint_id)`,
  );
