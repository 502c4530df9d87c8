import type { KafkaRecord } from '#kafka';
import { messageOf } from '../inbox/record-message.js';
import { isBinaryMode, toStructuredMode } from './cloud-events.js';
import { fromOutbox } from './debezium.js';

/** How Kafka Connect's schema envelope and Debezium's change records begin. */
const CONNECT_START = /^\s*\{\s*"(schema|payload|before|after|op)"/;
const OPEN_OBJECT = 123;

/** All that a plain event pays for the other formats. */
const mayBeOther = ({ headers, value }: KafkaRecord): boolean =>
  (headers.id ?? headers.ce_specversion ?? headers.ce_type ?? headers['ce-specversion']) !== undefined ||
  value === null ||
  CONNECT_START.test(value.toString('latin1', 0, 24));

/**
 * An inbox record with a binary CloudEvent or an outbox row rewritten as a plain event, and any other as it is.
 * Undefined for what Debezium writes when a row is deleted.
 */
export function inPlainFormat(record: KafkaRecord): KafkaRecord | undefined {
  if (!mayBeOther(record)) return record;
  const { headers, body } = messageOf(record);
  if (isBinaryMode(headers)) return { ...record, value: toStructuredMode(headers, body) };
  // A deletion is followed by a tombstone, whose key is the row's primary key as an object.
  if (record.value === null) return record.key?.[0] === OPEN_OBJECT ? undefined : record;
  const value = fromOutbox({ ...record, headers, value: body });
  return value === null ? undefined : value ? { ...record, value } : record;
}
