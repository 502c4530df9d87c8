import { dataIn, deliveryIdFor, type Attempt } from '#contracts';
import { orderNumberIn } from '#database';
import { seesStore, type Caller } from '../access/caller.js';
import type { DeliveryRecord, DeliveryRow } from './deliveries.repository.js';
import type { AttemptView, DeliveryDetail, DeliveryView } from './deliveries.schemas.js';

// A store's key learns what became of its events at every endpoint. But the address and the answers of an endpoint
// that it does not own may tell of other stores, so `owned` guards them.

const timeOf = (ms: number | null | undefined) => (ms ? new Date(ms).toISOString() : null);

/** The answer to a batch is about all of its events, whichever stores the endpoint covers today. */
const seesWholeRequest = (caller: Caller, { batch_size = 1, batch_store_ids }: Attempt): boolean =>
  batch_size === 1 || caller.storeIds === null || (batch_store_ids?.every((id) => seesStore(caller, id)) ?? false);

export const presentDelivery = (row: DeliveryRow, owned: boolean): DeliveryView => ({
  id: deliveryIdFor(row.event_id, row.endpoint_id),
  event_id: row.event_id,
  endpoint_id: row.endpoint_id,
  endpoint_url: owned ? row.endpoint_url : null,
  type: row.type,
  store_id: row.store_id,
  account_id: row.account_id,
  entity_id: row.entity_id,
  order_number: row.order_start ? orderNumberIn(row.type, dataIn(row.order_start)) : undefined,
  status: row.status,
  reason: row.reason,
  version: row.version,
  replayable: row.replayable,
  attempt_count: row.attempt_count,
  status_code: row.status_code,
  latency_ms: row.latency_ms,
  error: owned ? row.error : null,
  next_attempt_at: timeOf(row.next_attempt_at),
  accepted_at: row.accepted_at.toISOString(),
  updated_at: row.updated_at.toISOString(),
});

export function presentDetail(caller: Caller, row: DeliveryRecord, owned: boolean): DeliveryDetail {
  // An attempt that was under way during an erasure is logged after it, and scrubbed only later.
  const content = (text: string | undefined) => (owned && !row.erased_at && text !== undefined ? text : null);
  const attempts: AttemptView[] = [];
  const timeline = row.steps
    .toSorted((a, b) => a.at - b.at || a.sequence - b.sequence)
    .map(({ at: ms, status, reason = null, next_attempt_at, attempt }) => {
      const at = new Date(ms).toISOString();
      if (attempt)
        attempts.push({
          number: attempts.length + 1,
          at,
          url: owned ? attempt.url : null,
          status_code: attempt.status_code,
          latency_ms: attempt.latency_ms,
          error: (owned && attempt.error) || null,
          response: seesWholeRequest(caller, attempt) ? content(attempt.response) : null,
          response_truncated: attempt.response_truncated ?? false,
          request_body: content(attempt.request_body),
          content_type: (owned && attempt.content_type) || null,
          batch_size: attempt.batch_size ?? null,
        });
      return {
        at,
        status,
        reason,
        next_attempt_at: timeOf(next_attempt_at),
        attempt_number: attempt ? attempts.length : null,
      };
    });
  return { ...presentDelivery(row, owned), attempts, timeline };
}
