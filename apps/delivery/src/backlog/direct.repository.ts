import type { Delivery } from '#contracts';
import { awaitsHistory, isLeased, sameDelivery, timeOf, type Queryable } from '#database';
import { hasRowsOfEntity, isPassed } from './ordering.repository.js';

/** SQL: the deliveries of {@link jsonOf}, each like the first row that it would get in the backlog. */
const GIVEN = `(SELECT *, ${timeOf('accepted')} AS accepted_at, true AS ordered, 0 AS sequence
  FROM json_to_recordset($1) AS given(index integer, accepted float8, topic_offset bigint,
    endpoint_id text COLLATE "C", event_id text COLLATE "C", entity text COLLATE "C") OFFSET 0) r`;

const jsonOf = (deliveries: readonly Delivery[]): string =>
  JSON.stringify(
    deliveries.map(({ event, endpoint_id }, index) => ({
      index,
      accepted: event.accepted_at,
      topic_offset: event.offset,
      endpoint_id,
      event_id: event.id,
      entity: event.entity,
    })),
  );

const BLOCKED = `
  SELECT version, (
    SELECT json_agg(index) FROM ${GIVEN}
    WHERE ${hasRowsOfEntity('r')} OR ${isPassed('r')} OR ${awaitsHistory('r')} OR ${isLeased('r')}
      OR EXISTS (SELECT FROM commands c WHERE ${sameDelivery('c', 'r')} OFFSET 0)
      OR EXISTS (SELECT FROM deliveries d WHERE ${sameDelivery('d', 'r')} AND d.sequence > 0 OFFSET 0)) AS indexes
  FROM installation`;

/**
 * Those of some ordered deliveries that have nothing ahead of them, and that nothing has happened to yet. It also gives
 * the version of the settings at that moment.
 */
export async function findClear(
  database: Queryable,
  deliveries: readonly Delivery[],
): Promise<{ clear: Delivery[]; settingsVersion: number }> {
  const [found] = await database.rows<{ version: number; indexes: number[] | null }>(BLOCKED, [jsonOf(deliveries)]);
  const blocked = new Set(found!.indexes);
  return { clear: deliveries.filter((_, index) => !blocked.has(index)), settingsVersion: found!.version };
}

/** The `place` of each delivery's row. It is 0, which no row has, for a repeat that the backlog has dropped. */
export async function readPlaces(database: Queryable, deliveries: readonly Delivery[]): Promise<number[]> {
  const rows = await database.rows<{ place: number }>(
    `SELECT coalesce((SELECT place FROM backlog b WHERE ${sameDelivery('b', 'r')}), 0) AS place FROM ${GIVEN} ORDER BY index`,
    [jsonOf(deliveries)],
  );
  return rows.map(({ place }) => place);
}
