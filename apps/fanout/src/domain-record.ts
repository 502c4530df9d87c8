import { CLOCK_HEADER, dataFingerprint, entityIdOf, ERASED_HEADER, FINGERPRINT_HEADER } from '#contracts';
import { readEnvelope, SOURCE_HEADER, type CarriedEvent, type Topic } from '#contracts';
import { headerOf, type KafkaRecord } from '#kafka';
import type { Occurrence } from './repeats/repeats.js';

export interface DomainEvent {
  record: KafkaRecord;
  event: CarriedEvent;
  createdAt: string;
  /** Its acceptance by the clock that dates endpoints, in milliseconds. Where the clocks differ it errs on the late side. */
  sharedTime: number;
  occurrence: Occurrence & { topic: Topic };
  /** What screening has done to it. One that is `suppressed` is logged, and goes to no endpoint. */
  erased?: string;
}

const NAME = /^[\w.:*-]+$/;

/** Undefined for a record that ingest cannot have written. */
export function readDomainEvent(record: KafkaRecord): DomainEvent | undefined {
  const { key, value: body, partition, offset, timestamp: accepted_at } = record;
  const traceparent = headerOf(record, 'traceparent');
  if (!key || !body || !traceparent) return undefined;
  try {
    const { head, data } = readEnvelope(body);
    const { id, type, store_id, created_at } = head;
    const entity = key.toString();
    if (
      !/^evt_[0-9a-f]{24}$/.test(id) ||
      !NAME.test(type ?? '') ||
      !NAME.test(store_id) ||
      entity.includes('\0') ||
      !entity.startsWith(`${store_id}/`) ||
      isNaN(Date.parse(created_at))
    )
      return undefined;
    const erased = headerOf(record, ERASED_HEADER);
    const fingerprint = erased ? Number(headerOf(record, FINGERPRINT_HEADER)) | 0 : dataFingerprint(data);
    return {
      record,
      erased,
      event: {
        id,
        type,
        store_id,
        entity,
        accepted_at,
        partition,
        offset,
        traceparent,
        source_id: headerOf(record, SOURCE_HEADER),
        body,
      },
      createdAt: created_at,
      sharedTime: accepted_at + (Number(headerOf(record, CLOCK_HEADER)) || 0),
      occurrence: { id, topic: record.topic, partition, offset, accepted_at, fingerprint },
    };
  } catch {
    return undefined;
  }
}

/** Adds `entity_id`, which only the record's key has, so that a rejected event is resubmitted for the same entity. */
export function withEntityId({ id, entity, body }: CarriedEvent): Buffer {
  const entityId = entityIdOf(entity);
  if (entityId === id) return body;
  return Buffer.concat([Buffer.from(`{"entity_id":${JSON.stringify(entityId)},`), body.subarray(1)]);
}
