import { parseDeliveryId } from '#contracts';
import type { DeliveryKey, Queryable } from '#database';
import { deliveryConditions, type ScopedFilter } from '../deliveries/delivery-conditions.js';

/** The deliveries that a job is for. It holds the scope that its maker had. */
export interface Selection extends ScopedFilter {
  endpointIds: string[] | null;
  ids?: string[];
  /** Why a discard ends them, if not at someone's request. */
  reason?: 'endpoint_deleted';
}

const ofEvents = (condition: string) =>
  `(d.accepted_at, d.event_id) IN (SELECT accepted_at, id FROM events WHERE ${condition})`;

function conditionsOf(selection: Selection) {
  const chosen = selection.ids?.map((id) => parseDeliveryId(id)!);
  return deliveryConditions(selection)
    .among('d.endpoint_id', selection.endpointIds)
    .add(ofEvents('id = ?'), selection.event_id)
    .add(ofEvents('entity_id = ?'), selection.entity_id)
    .add(
      ofEvents('id = ANY(?)'),
      chosen?.map(({ eventId }) => eventId),
    )
    .add(
      'd.event_id || d.endpoint_id = ANY(?)',
      chosen?.map(({ eventId, endpointId }) => eventId + endpointId),
    );
}

export async function countSelected(database: Queryable, selection: Selection, atMost: number | null): Promise<number> {
  const where = conditionsOf(selection);
  const [row] = await database.rows<{ count: number }>(
    `SELECT count(*) FROM (SELECT FROM deliveries d WHERE ${where.sql} LIMIT ${where.param(atMost)}) selected`,
    where.values,
  );
  return row!.count;
}

/** Oldest first. Going by position, a job takes a delivery once, even if it fails again meanwhile. */
export function nextSelected(
  database: Queryable,
  selection: Selection,
  after: DeliveryKey | null,
  limit: number,
): Promise<DeliveryKey[]> {
  const where = conditionsOf(selection)
    .add('d.accepted_at >= ?', after?.accepted_at)
    .add(
      '(d.accepted_at, d.event_id, d.endpoint_id) > (?, ?, ?)',
      after?.accepted_at,
      after?.event_id,
      after?.endpoint_id,
    );
  return database.rows(
    `SELECT accepted_at, event_id, endpoint_id FROM deliveries d WHERE ${where.sql} ORDER BY 1, 2, 3 LIMIT ${where.param(limit)}`,
    where.values,
  );
}
