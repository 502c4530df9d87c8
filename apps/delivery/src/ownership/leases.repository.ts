import { DELIVERY_KEYS, keyColumns, millisecondsOf, sameDelivery, type DeliveryKey, type Queryable } from '#database';

/** A lease lasts as long as a consumer group takes to notice that a member has died. */
export const LEASE_MS = 8000;
const EXPIRES_AT = `now() + interval '${LEASE_MS} ms'`;
/** This many characters of a holder's id tell it from the few others. */
export const SHORT_HOLDER = 8;

interface Lease extends DeliveryKey {
  is_request: boolean;
}

export async function addLeases(database: Queryable, holder: string, leases: readonly Lease[]): Promise<void> {
  await database.rows(
    `INSERT INTO leases (accepted_at, event_id, endpoint_id, holder, is_request, expires_at)
     SELECT accepted_at, event_id, endpoint_id, $5, bool_or(is_request), ${EXPIRES_AT}
     FROM unnest($1::timestamptz[], $2::text[], $3::text[], $4::boolean[]) k(accepted_at, event_id, endpoint_id, is_request)
     GROUP BY 1, 2, 3
     ON CONFLICT (endpoint_id, accepted_at, event_id, holder)
       DO UPDATE SET is_request = leases.is_request OR excluded.is_request, expires_at = excluded.expires_at`,
    [...keyColumns(leases), leases.map(({ is_request }) => is_request), holder],
  );
}

/** Extends a holder's leases, and clears away those that dead processes have left. */
export async function renewLeases(database: Queryable, holder: string): Promise<void> {
  await database.rows(
    `WITH renewed AS (UPDATE leases SET expires_at = ${EXPIRES_AT} WHERE holder = $1)
     DELETE FROM leases WHERE holder <> $1 AND expires_at < now() - interval '1 hour'`,
    [holder],
  );
}

/** Also notifies the owners of their endpoints, which may be waiting for these leases to end. */
export async function removeLeases(database: Queryable, holder: string, keys: readonly DeliveryKey[]): Promise<void> {
  await database.rows(
    `WITH removed AS (
       DELETE FROM leases l USING ${DELIVERY_KEYS} WHERE ${sameDelivery('l', 'k')} AND holder = $4 RETURNING l.endpoint_id)
     SELECT pg_notify('backlog', endpoint_id) FROM removed GROUP BY endpoint_id`,
    [...keyColumns(keys), holder],
  );
}

/** For each other process and endpoint, its leased requests, and how long ago it last wrote their leases. */
export const readOthersLeases = (
  database: Queryable,
  holder: string,
): Promise<{ holder: string; endpoint_id: string; count: number; age_ms: number }[]> =>
  database.rows(
    `SELECT left(holder::text, ${SHORT_HOLDER}) AS holder, endpoint_id, count(*) FILTER (WHERE is_request),
       ${millisecondsOf(`(${EXPIRES_AT} - max(expires_at))`)} AS age_ms
     FROM leases WHERE holder <> $1 GROUP BY 1, 2`,
    [holder],
  );
