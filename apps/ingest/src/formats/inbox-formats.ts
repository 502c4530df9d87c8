import type { KafkaRecord } from '#kafka';
import { messageOf } from '../inbox/record-message.js';
import { isBinaryMode, toStructuredMode } from './cloud-events.js';
import { fromOutbox } from './debezium.js';

/** How Kafka Connect's schema envelope and Debezium's change records begin. */
const CONNECT_START = /^\s*\{\s*"(schema|payload|before|after|op)"/;
/** A bridge from HTTP may keep a header's letter case, as in `Ce-Type`. */
const FORMAT_HEADER = /^(id$|ce[-_])/i;
/** A row's primary key, as the JSON converter or the string converter writes it. */
const ROW_KEY = /^(Struct)?\{/;

/** A cheap test for the other formats. It is the only work that they add to a plain event. */
const mayBeOther = ({ headers, value }: KafkaRecord): boolean =>
  Object.keys(headers).some((name) => FORMAT_HEADER.test(name)) ||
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
  // A deletion is followed by a tombstone, whose key is the row's primary key.
  if (record.value === null) return ROW_KEY.test(record.key?.toString('latin1', 0, 8) ?? '') ? undefined : record;
  const value = fromOutbox({ ...record, headers, value: body });
  return value === null ? undefined : value ? { ...record, value } : record;
}
