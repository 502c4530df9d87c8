import { deliveryIdFor, parseDeliveryId, type DeliveryStatus } from '#contracts';
import type { DeliveryKey, Queryable, WantedDelivery } from '#database';
import { deliveryConditions, throughEvents, type ScopedFilter } from '../deliveries/delivery-conditions.js';
import { limitToSlice, type LogSlice } from '../storage/search-index.service.js';

/** The deliveries that a job is for. It holds the scope that its maker had. */
export interface Selection extends ScopedFilter {
  endpointIds: string[] | null;
  ids?: string[];
  versions?: Record<string, number>;
  as_of?: Date;
  /** Why a discard ends them, if not at someone's request. */
  reason?: 'endpoint_deleted';
  /** Whether the search index leads to them. It is settled once, since a job's position depends on it. */
  byIndex?: boolean;
}

/** A selected delivery, which is also the position after it. It has its event's `seq` if the index has led to it. */
export type Selected = WantedDelivery & { seq?: number };

/** What the deletion of an endpoint cancels. */
export const UNDELIVERED: DeliveryStatus[] = ['pending', 'held', 'retrying', 'failed'];

const ofEvents = (condition: string) =>
  `(d.accepted_at, d.event_id) IN (SELECT accepted_at, id FROM events WHERE ${condition})`;

function conditionsOf(selection: Selection) {
  const chosen = selection.ids?.map((id) => parseDeliveryId(id)!);
  return deliveryConditions(selection)
    .among('d.endpoint_id', selection.endpointIds)
    .add('d.accepted_at <= ?', selection.as_of)
    .add(`(d.updated_at <= ? OR d.status IN ('pending', 'held', 'retrying'))`, selection.as_of)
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

/** With a slice, only those of its events. */
export async function countSelected(
  database: Queryable,
  selection: Selection,
  atMost: number | null,
  slice?: LogSlice,
): Promise<number> {
  const where = conditionsOf(selection);
  if (slice) limitToSlice(where, 'd', slice);
  const [row] = await database.rows<{ count: number }>(
    `SELECT count(*) FROM (SELECT FROM ${slice ? throughEvents(where, slice) : 'deliveries'} d WHERE ${where.sql} LIMIT ${where.param(atMost)}) selected`,
    where.values,
  );
  return row!.count;
}

/** Oldest first. Going by position, a job takes a delivery once, even if it fails again meanwhile. */
export async function nextSelected(
  database: Queryable,
  selection: Selection,
  after: DeliveryKey | null,
  limit: number,
): Promise<WantedDelivery[]> {
  const where = conditionsOf(selection)
    .add('d.accepted_at >= ?', after?.accepted_at)
    .add(
      '(d.accepted_at, d.event_id, d.endpoint_id) > (?, ?, ?)',
      after?.accepted_at,
      after?.event_id,
      after?.endpoint_id,
    );
  const rows = await database.rows<WantedDelivery>(
    `SELECT accepted_at, event_id, endpoint_id, sequence AS version FROM deliveries d
     WHERE ${where.sql} ORDER BY 1, 2, 3 LIMIT ${where.param(limit)}`,
    where.values,
  );
  return rows.map((row) => ({
    ...row,
    version: selection.versions?.[deliveryIdFor(row.event_id, row.endpoint_id)] ?? row.version,
  }));
}

/** As {@link nextSelected}, among a slice's events and in the order of the log. */
export function nextSelectedIn(
  database: Queryable,
  selection: Selection,
  after: Selected | null,
  limit: number,
  slice: LogSlice,
): Promise<Selected[]> {
  const where = conditionsOf(selection).add(
    '(d.seq > ? OR d.endpoint_id > ? COLLATE "C")',
    after?.seq,
    after?.endpoint_id,
  );
  const order = limitToSlice(where, 'd', slice);
  return database.rows(
    `SELECT accepted_at, event_id, endpoint_id, coalesce(sequence, 0) AS version, seq FROM ${throughEvents(where, slice)} d
     WHERE ${where.sql} ORDER BY ${order}, d.endpoint_id COLLATE "C" LIMIT ${where.param(limit)}`,
    where.values,
  );
}

/** Deleted endpoints that still have deliveries to cancel, and no job that does so. */
export async function unsettledEndpoints(database: Queryable): Promise<string[]> {
  const rows = await database.rows<{ id: string }>(
    `SELECT id FROM endpoints p WHERE deleted_at IS NOT NULL
       AND EXISTS (SELECT FROM deliveries WHERE endpoint_id = p.id COLLATE "C" AND status = ANY($1) OFFSET 0)
       AND NOT EXISTS (SELECT FROM jobs WHERE status = 'running' AND endpoint_id = p.id)`,
    [UNDELIVERED],
  );
  return rows.map(({ id }) => id);
}
