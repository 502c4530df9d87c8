import type { DeliveryStatus } from '#contracts';
import { Conditions } from '../storage/conditions.js';
import type { LogSlice } from '../storage/search-index.service.js';
import type { DeliveryFilter } from './deliveries.schemas.js';

/** A filter with the caller's scope in the place of `store_id`. Null means all. */
export type ScopedFilter = Omit<DeliveryFilter, 'store_id'> & { storeIds: string[] | null };

const isSuccess = (code: number) => code >= 200 && code < 300;

function statusesOf({ status, status_code, failed_since, failed_until }: ScopedFilter): DeliveryStatus[] | undefined {
  const implied: DeliveryStatus[] | undefined =
    (failed_since ?? failed_until) ? ['failed'] : status_code === 0 ? ['failed', 'retrying'] : undefined;
  return implied?.filter((one) => status?.includes(one) ?? true) ?? status;
}

/** Whether the filter rules `delivered` out. The partial indexes serve only such filters. */
const excludesDelivered = ({ status, status_code, failed_since, failed_until }: ScopedFilter): boolean =>
  (failed_since ?? failed_until) !== undefined ||
  (status_code !== undefined && !isSuccess(status_code)) ||
  status?.includes('delivered') === false;

/** Up to this many events are quicker to go through than all deliveries that are in trouble. */
export const FEW_EVENTS = 2000;

/**
 * Which table's indexes find a filter's deliveries without a scan of the log. `deliveries` has no index by type or
 * store for those that succeeded, and none by a type's suffix. `whichever` means the table with fewer matching rows.
 */
export function accessPathOf(filter: ScopedFilter): 'deliveries' | 'events' | 'whichever' {
  const { type = '*', storeIds, status_code = 200 } = filter;
  if (!excludesDelivered(filter) && status_code === 200) return type !== '*' || storeIds ? 'events' : 'deliveries';
  return type.startsWith('*.') ? 'whichever' : 'deliveries';
}

/**
 * Deliveries as their events know them. This uses the events' indexes, of which `deliveries` can afford none,
 * and it has a delivery from the moment it is matched, before it has a row. With a slice, only its days are planned for.
 */
export function throughEvents(where: Conditions, { accepted }: Partial<LogSlice> = {}): string {
  const inDays = accepted ? where.fill('AND accepted_at BETWEEN ? AND ?', ...accepted) : '';
  return `(
    SELECT e.accepted_at, e.id AS event_id, m.endpoint_id, e.type, e.store_id, e.entity_id, e.seq, e.erased_at, e.body,
      coalesce(r.status, 'pending') AS status, r.status_code, coalesce(r.updated_at, e.accepted_at) AS updated_at,
      r.sequence, coalesce(r.steps, '[]') AS steps
    FROM events e CROSS JOIN unnest(e.endpoint_ids) m(endpoint_id) LEFT JOIN LATERAL (
      SELECT * FROM deliveries
      WHERE accepted_at = e.accepted_at AND event_id = e.id AND endpoint_id = m.endpoint_id ${inDays} LIMIT 1) r ON true)`;
}

/** The filter on a delivery `d`, but for `entity_id`, which only its event has. */
export function deliveryConditions(filter: ScopedFilter): Conditions {
  const statuses = statusesOf(filter);
  const where = new Conditions()
    .among('d.store_id', filter.storeIds)
    .among('d.status', statuses)
    .typed('d.type', filter.type)
    .add('d.endpoint_id = ?', filter.endpoint_id)
    .add('d.event_id = ?', filter.event_id)
    .add('d.accepted_at >= ?', filter.since)
    .add('d.accepted_at < ?', filter.until)
    .add('d.updated_at >= ?', filter.failed_since)
    .add('d.updated_at < ?', filter.failed_until);
  // Saying it twice would make the planner expect far too few rows.
  if (excludesDelivered(filter) && !statuses) where.add(`d.status <> 'delivered'`);
  return filter.status_code === 0
    ? where.add('d.status_code IS NULL')
    : where.add('d.status_code = ?', filter.status_code);
}
