import { DELIVERY_KEYS, keyColumns, sameDelivery, type DeliveryKey, type Queryable } from '#database';

/** For each delivery, whether its filter took it when delivery ran that, or null if the log does not show it yet. */
export async function readFilterOutcomes(log: Queryable, keys: readonly DeliveryKey[]): Promise<(boolean | null)[]> {
  const rows = await log.rows<{ taken: boolean | null }>(
    `SELECT (SELECT CASE WHEN d.steps @? '$[*].attempt' THEN true
         WHEN d.steps @> jsonb_build_array(jsonb_build_object('sequence', d.sequence, 'reason', 'filtered')) THEN false END
       FROM deliveries d WHERE ${sameDelivery('d', 'asked')}) AS taken
     FROM (SELECT k.*, row_number() OVER () AS index FROM ${DELIVERY_KEYS}) asked ORDER BY index`,
    keyColumns(keys),
  );
  return rows.map(({ taken }) => taken);
}
