import { createHash } from 'node:crypto';
import {
  CLOCK_HEADER,
  domainTopicOf,
  entityKey,
  envelopeOf,
  kindOf,
  LIMITS,
  RESUBMITS_HEADER,
  SOURCE_HEADER,
  type EnvelopeHead,
  type RejectedRecord,
} from '#contracts';
import { sharedClock } from '#runtime';
import { headerOf, type KafkaRecord } from './consumer/batch.js';
import type { OutgoingRecord, Producer } from './producer/producer.js';

export interface AcceptedEvent {
  head: EnvelopeHead;
  /** JSON text, as it will reach receivers. */
  data: string;
  entityId: string;
  /** In milliseconds. It travels as the record's timestamp. */
  acceptedAt: number;
  traceparent: string;
  /** Set for a shop platform's event. Its key is ours, so a repeat with other `data` is no conflict. */
  sourceId?: string;
}

/** The one way onto a domain topic. */
export function publishEvent(
  producer: Producer,
  { head, data, entityId, acceptedAt, traceparent, sourceId }: AcceptedEvent,
): Promise<void> {
  const headers: Record<string, string> = { traceparent };
  if (sourceId) headers[SOURCE_HEADER] = sourceId;
  // Fanout gives an endpoint the events that are younger than it, and has to compare the two on one clock.
  const { behindMs } = sharedClock;
  if (Math.abs(behindMs) > 1) headers[CLOCK_HEADER] = String(behindMs);
  return producer.send(domainTopicOf(head.type), {
    key: entityKey(head.store_id, kindOf(head.type), entityId),
    value: envelopeOf(head, data),
    headers,
    timestamp: acceptedAt,
  });
}

export interface Rejection
  extends Pick<RejectedRecord, 'code' | 'reason'>, Partial<Pick<RejectedRecord, 'source_id' | 'store_id' | 'headers'>> {
  value: Buffer;
  /** The record that it came in, if it did not come by HTTP. */
  record?: KafkaRecord;
}

const KEPT_BYTES = 2 * LIMITS.eventBytes;

/** The id of the rejected record that a record of the inbox resubmits. After a crash, the API may send one again. */
export function resubmittedIdOf(record: KafkaRecord): string | undefined {
  const id = record.topic === 'inbox' ? headerOf(record, RESUBMITS_HEADER) : undefined;
  return id && /^\w+$/.test(id) ? id : undefined;
}

export const publishRejection = (producer: Producer, rejection: Rejection): Promise<void> =>
  producer.send('rejected', rejectedRecordOf(rejection));

export function rejectedRecordOf({
  code,
  reason,
  value,
  record,
  ...context
}: Rejection): OutgoingRecord & { key: string } {
  const origin = record ? { topic: record.topic, partition: record.partition, offset: record.offset } : null;
  const resubmittedId = record && resubmittedIdOf(record);
  const cameFrom = resubmittedId ? [resubmittedId] : [origin, record?.timestamp];
  const identity = createHash('sha256')
    .update(JSON.stringify([...cameFrom, context.source_id, reason]))
    .update(value);
  const rejected: RejectedRecord = {
    id: `rej_${identity.digest('hex').slice(0, 24)}`,
    rejected_at: new Date().toISOString(),
    code,
    reason: reason.slice(0, 2000),
    origin,
    source_id: context.source_id ?? null,
    store_id: context.store_id ?? null,
    headers: context.headers ?? {},
    value_base64: value.toString('base64', 0, KEPT_BYTES),
    truncated: value.length > KEPT_BYTES,
  };
  return { key: rejected.id, value: Buffer.from(JSON.stringify(rejected)) };
}
