import { SpanKind } from '@opentelemetry/api';
import { deliveryIdFor, type DeadLetter, type Delivery, type EndReason } from '#contracts';
import type { Producer } from '#kafka';
import { continueTrace, eventAttributes, traceparentOf } from '#runtime';
import { DLQ_RELAY_TOPIC } from '../retries/dlq-relay.service.js';
import type { StepFields } from '../state/delivery-state.js';

export function publishDeadLetter(
  producer: Producer,
  { event, endpoint_id, failures }: Delivery,
  { reason, attempt }: StepFields,
): void {
  const letter: Omit<DeadLetter, 'event'> = {
    delivery_id: deliveryIdFor(event.id, endpoint_id),
    endpoint_id,
    failed_at: new Date().toISOString(),
    reason: reason as EndReason,
    attempts: failures,
    last_status_code: attempt?.status_code ?? null,
    last_error: attempt?.error ?? null,
  };
  const span = continueTrace('dead-letter', event.traceparent, { kind: SpanKind.PRODUCER });
  const sent = producer.send(DLQ_RELAY_TOPIC, {
    key: endpoint_id,
    value: Buffer.concat([
      Buffer.from(`${JSON.stringify(letter).slice(0, -1)},"event":`),
      event.body,
      Buffer.from('}'),
    ]),
    headers: { traceparent: span ? traceparentOf(span) : event.traceparent },
  });
  span?.setAttributes({
    ...eventAttributes(event, 'send', producer.nameOf('dlq')),
    'cartwire.endpoint.id': endpoint_id,
  });
  void sent.then(() => span?.end());
}
