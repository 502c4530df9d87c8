import { createHash } from 'node:crypto';
import {
  CLOCK_HEADER,
  dataFingerprint,
  domainTopicOf,
  entityKey,
  envelopeOf,
  ERASED_HEADER,
  FINGERPRINT_HEADER,
  kindOf,
  LIMITS,
  RESUBMITS_HEADER,
  SCREENED_HEADER,
  SOURCE_HEADER,
  type ArrivingEvent,
  type EventContent,
  type RejectedRecord,
  type Screened,
} from '#contracts';
import { sharedClock } from '#runtime';
import { headerOf, type KafkaRecord } from './consumer/batch.js';
import type { OutgoingRecord, Producer } from './producer/producer.js';

export interface AcceptedEvent extends ArrivingEvent {
  traceparent: string;
}

/** Which erasures an event was screened for, and what is left of it if it had erased data. */
export interface Screening {
  checksum: string;
  screened: Screened | undefined;
}

const keyOf = ({ head, entityId }: EventContent) => entityKey(head.store_id, kindOf(head.type), entityId);

/** The one way onto a domain topic. */
export function publishEvent(producer: Producer, event: AcceptedEvent, screening?: Screening): Promise<void> {
  const { acceptedAt, traceparent, sourceId } = event;
  const headers: Record<string, string> = { traceparent };
  if (sourceId) headers[SOURCE_HEADER] = sourceId;
  // Fanout gives an endpoint the events that are younger than it, and has to compare the two on one clock.
  const { behindMs } = sharedClock;
  if (Math.abs(behindMs) > 1) headers[CLOCK_HEADER] = String(behindMs);
  if (screening) headers[SCREENED_HEADER] = screening.checksum;
  const screened = screening?.screened;
  if (screened) {
    headers[ERASED_HEADER] = screened.outcome;
    headers[FINGERPRINT_HEADER] = String(dataFingerprint(event.data));
  }
  const content = screened ?? event;
  return producer.send(domainTopicOf(event.head.type), {
    key: keyOf(content),
    // A repeat is known only in the partition of the first, also where screening has taken an address out of its key.
    partitionKey: screened && keyOf(event),
    value: envelopeOf(content.head, content.data),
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
