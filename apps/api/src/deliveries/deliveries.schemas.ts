import { z } from 'zod';
import { DELIVERY_STATUSES, eventTypePattern, tenantId } from '#contracts';
import { choice, identifier, pageQuery, several, time, timeInput } from '../http/fields.js';

export const deliveryFilter = z
  .strictObject({
    status: several(choice(DELIVERY_STATUSES)),
    endpoint_id: identifier,
    event_id: identifier,
    entity_id: identifier,
    type: eventTypePattern,
    store_id: tenantId,
    status_code: z.coerce
      .number()
      .int()
      .min(0)
      .max(999)
      .describe('Of the last attempt; 0 for a failed or retrying delivery that got no answer'),
    since: timeInput.describe('The event was accepted at or after this time'),
    until: timeInput.describe('The event was accepted before this time'),
    failed_since: timeInput.describe('It went to the DLQ at or after this time, and is still there'),
    failed_until: timeInput.describe('It went to the DLQ before this time, and is still there'),
  })
  .partial();
export type DeliveryFilter = z.infer<typeof deliveryFilter>;

export const deliveryQuery = deliveryFilter.extend(pageQuery.shape);
export type DeliveryQuery = z.infer<typeof deliveryQuery>;

export const deliveryVersion = z.int().min(0);

export const deliveryAction = z.strictObject({
  version: deliveryVersion.optional().describe('Answers 409 if it has been replayed, delivered or cancelled since'),
});
export type DeliveryAction = z.infer<typeof deliveryAction>;

const status = z.enum(DELIVERY_STATUSES);
const reason = z.string().nullable().describe('Why it is held, failed or cancelled');

const deliveryShown = z.object({
  id: z.string(),
  event_id: z.string(),
  endpoint_id: z.string(),
  endpoint_url: z.string().nullable().describe('Null for an endpoint that reaches beyond your key'),
  type: z.string(),
  store_id: z.string(),
  account_id: z.string().nullable(),
  entity_id: z.string().nullable(),
  order_number: z.string().optional().describe('Of an event about an order: the number that the customer knows'),
  status,
  reason,
  version: deliveryVersion.describe('Send it with a replay or discard, to act only on what you saw'),
  replayable: z.boolean().describe('False once its endpoint is deleted or its event erased'),
  attempt_count: z.int(),
  status_code: z.int().nullable().describe('Of the last attempt, like `latency_ms` and `error`'),
  latency_ms: z.number().nullable(),
  error: z.string().nullable().describe('While it is held for a fault of Cartwire, that fault'),
  next_attempt_at: time.nullable(),
  accepted_at: time,
  updated_at: time,
});

export const deliveryView = deliveryShown.meta({ id: 'Delivery' });
export type DeliveryView = z.infer<typeof deliveryView>;

const attemptView = z
  .object({
    number: z.int(),
    at: time,
    url: z.string().nullable(),
    status_code: z.int().nullable(),
    latency_ms: z.number(),
    error: z.string().nullable(),
    response: z.string().nullable(),
    response_truncated: z.boolean(),
    request_body: z.string().nullable().describe("Null where it was the event's own body"),
    content_type: z.string().nullable().describe('Set where a template made the body'),
    batch_size: z.int().nullable(),
  })
  .meta({ id: 'Attempt' });
export type AttemptView = z.infer<typeof attemptView>;

const stepView = z.object({
  at: time,
  status,
  reason,
  next_attempt_at: time.nullable(),
  attempt_number: z.int().nullable().describe('The attempt that led to this state'),
});

export const deliveryDetail = deliveryShown
  .extend({
    attempts: z.array(attemptView),
    timeline: z.array(stepView).describe('Every change of state, oldest first'),
  })
  .meta({ id: 'DeliveryDetail' });
export type DeliveryDetail = z.infer<typeof deliveryDetail>;
