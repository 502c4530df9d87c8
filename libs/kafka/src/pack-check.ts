// One item with nonsense in it would fail every statement and every batch that it is part of, for ever.
// The checks are written by hand, because they run for each delivery.
import { DELIVERY_STATUSES, type Pack } from '#contracts';

type Fields = Record<string, unknown>;

const LAST_TIME = Date.parse('9999-12-31');
const INT32 = 2 ** 31;

const isString = (value: unknown) => typeof value === 'string';
const isText = (value: unknown) => isString(value) && !value.includes('\0');
/** A name has to be short enough for an index. */
const isName = (value: unknown) => isText(value) && (value as string).length <= 2000 && value !== '';
const isWhole = (value: unknown, end = Number.MAX_SAFE_INTEGER) =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < end;
const isTime = (value: unknown) => typeof value === 'number' && value >= 0 && value < LAST_TIME;
const isNames = (value: unknown) => Array.isArray(value) && value.every(isName);
const optional = (value: unknown, check: (value: unknown) => boolean) =>
  value === undefined || value === null || check(value);

/** All that a step needs of its event. */
const namesEvent = (event: Fields) =>
  isName(event.id) &&
  isName(event.type) &&
  isName(event.store_id) &&
  isTime(event.accepted_at) &&
  isText(event.traceparent) &&
  optional(event.entity, isName) &&
  optional(event.source_id, isName);

const carriesEvent = (event: Fields) =>
  namesEvent(event) && isName(event.entity) && isWhole(event.partition, INT32) && isWhole(event.offset);

/** An attempt's text comes from a receiver and may have any character. Audit makes it storable. */
const isAttempt = (attempt: Fields) =>
  isString(attempt.url) &&
  optional(attempt.status_code, Number.isInteger) &&
  Number.isFinite(attempt.latency_ms) &&
  optional(attempt.batch_store_ids, isNames) &&
  optional(attempt.error, isString) &&
  optional(attempt.response, isString);

const CHECKS: Record<Pack['kind'], (item: Fields) => boolean> = {
  deliveries: (item) =>
    item.event !== undefined &&
    isName(item.endpoint_id) &&
    isWhole(item.sequence) &&
    isWhole(item.failures, INT32) &&
    optional(item.settings_version, isWhole) &&
    optional(item.fault, isName) &&
    optional(item.due_at, isTime),
  steps: (item) =>
    item.event !== undefined &&
    isName(item.endpoint_id) &&
    isWhole(item.sequence) &&
    (DELIVERY_STATUSES as readonly unknown[]).includes(item.status) &&
    isTime(item.at) &&
    optional(item.reason, isName) &&
    optional(item.next_attempt_at, isTime) &&
    optional(item.attempt, (attempt) => isAttempt(attempt as Fields)),
  events: (item) =>
    item.event !== undefined &&
    isText(item.created_at) &&
    !isNaN(Date.parse(item.created_at as string)) &&
    item.fingerprint === ((item.fingerprint as number) | 0) &&
    isNames(item.endpoint_ids) &&
    optional(item.ordered_ids, isNames) &&
    optional(item.unfiltered_ids, isNames),
  erasures: (item) =>
    ['event', 'exchanges', 'mention', 'rejected', 'entity'].includes(item.target as string) &&
    optional(item.spans, (spans) => Array.isArray(spans) && spans.every((one) => isWhole(one, INT32))) &&
    optional(item.source_id, isName) &&
    isName(item.id) &&
    isTime(item.stored_at) &&
    isName(item.request_id),
};

/** Gives the pack back if each of its items is sound, and else throws. */
export function checked(pack: Pack): Pack {
  if (!Object.hasOwn(CHECKS, pack.kind)) throw new Error('its kind is unknown');
  const isSound = CHECKS[pack.kind];
  const isEvent = pack.kind === 'steps' ? namesEvent : carriesEvent;
  let lastEvent: unknown;
  for (const [place, item] of (pack.items as unknown as Fields[]).entries()) {
    const { event } = item;
    if (!isSound(item) || (event !== lastEvent && event !== undefined && !isEvent(event as Fields)))
      throw new Error(`its item ${place} has a field that is missing or of the wrong kind`);
    lastEvent = event;
  }
  return pack;
}
