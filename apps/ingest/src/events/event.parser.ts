import {
  elementsAt,
  eventType,
  LIMITS,
  membersAt,
  OWN_TYPE_PREFIX,
  parseTime,
  spanOf,
  TIME_HINT,
  type Span,
} from '#contracts';
import { describeError } from '#runtime';
import { badField, Refusal } from './refusal.js';

/** An event as a publisher gave it, checked but not yet placed in a store. */
export interface PublishedEvent {
  /** Goes before a field's name in a message: `[3].` in an array, else nothing. */
  place?: string;
  type: string;
  storeId?: string;
  key?: string;
  entityId?: string;
  createdAt?: string;
  schemaVersion?: number;
  /** The JSON text of `data`, untouched. */
  data: string;
  /** Set where `schemaVersion` is, to be checked against the catalogue. */
  parsedData?: unknown;
}

const ID_LENGTH = 255;
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function readJson(bytes: Buffer): { text: string; value: unknown } {
  try {
    const text = utf8.decode(bytes);
    return { text, value: JSON.parse(text) };
  } catch (error) {
    throw new Refusal(400, 'invalid_json', `The body is not JSON in UTF-8: ${describeError(error)}`);
  }
}

/** Reads one event, or an array of them. One bad event refuses them all. */
export function parseEvents(text: string, value: unknown): PublishedEvent[] {
  if (!Array.isArray(value)) return [parseEvent(text, 0, text.length, value, '')];
  if (value.length > LIMITS.eventsPerRequest)
    throw new Refusal(
      413,
      'too_many_events',
      `An array may hold ${LIMITS.eventsPerRequest} events, not ${value.length}`,
    );
  return elementsAt(text).map(({ start, end }, index) => parseEvent(text, start, end, value[index], `[${index}].`));
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parseEvent(text: string, start: number, end: number, value: unknown, place: string): PublishedEvent {
  const subject = place ? `The event at ${place.slice(0, -1)}` : 'The event';
  if (!isObject(value)) throw new Refusal(422, 'invalid_event', `${subject} must be an object with "type" and "data"`);
  if (end - start > LIMITS.eventBytes / 3 && Buffer.byteLength(text.slice(start, end)) > LIMITS.eventBytes)
    throw new Refusal(413, 'too_large', `${subject} is larger than ${LIMITS.eventBytes} bytes`);

  // `storeId` and `Store-ID` mean `store_id`. Ignoring them would put the event into the wrong store.
  const fields = new Map<string, { span: Span; value: unknown }>();
  for (const { name, value: span } of membersAt(text, start))
    fields.set(name.toLowerCase().replace(/[\s_-]/g, ''), { span, value: value[name] });

  const scalar = (name: string, plainName = name): string | undefined => {
    const field = fields.get(plainName);
    if (!field || field.value === null) return undefined;
    // A number is taken as it was written: it may be an id of 64 bits.
    const written = typeof field.value === 'number' ? digitsAt(text, field.span) : field.value;
    if (typeof written !== 'string' || !isId(written))
      throw badField(place + name, `must be text or a number of up to ${ID_LENGTH} characters, without NUL`);
    return written.trim() || undefined;
  };

  const type = parseType(scalar('type'), `${place}type`);
  const data = fields.get('data');
  if (!data || !isObject(data.value)) throw badField(`${place}data`, data ? 'must be an object' : 'is missing');
  if (data.span.depth > LIMITS.nesting)
    throw badField(`${place}data`, `is nested deeper than ${LIMITS.nesting} levels`);
  const dataText = text.slice(data.span.start, data.span.end);

  // A structured CloudEvent has its own names for the time and the entity, and its id is unique only within its source.
  const specVersion = scalar('specversion');
  if (specVersion !== undefined && !/^1(\.0)?$/.test(specVersion))
    throw badField(`${place}specversion`, 'must be "1.0"');
  const attribute = (name: string) => specVersion && scalar(name);
  const required = (name: string) => scalar(name) ?? missing(place + name);
  const id = specVersion ? `${required('source')}\n${required('id')}` : scalar('id');

  const ownTime = scalar('created_at', 'createdat');
  const createdAt = ownTime ?? attribute('time');
  const version = scalar('schema_version', 'schemaversion');
  if (version !== undefined && !/^[1-9]\d{0,8}$/.test(version))
    throw badField(`${place}schema_version`, 'must be a whole number from 1');
  return {
    place,
    type,
    storeId: scalar('store_id', 'storeid'),
    key: scalar('idempotency_key', 'idempotencykey') ?? id,
    entityId: scalar('entity_id', 'entityid') ?? objectIdOf(data.value, dataText) ?? attribute('subject'),
    createdAt: createdAt && parseCreatedAt(createdAt, place + (ownTime ? 'created_at' : 'time')),
    schemaVersion: version === undefined ? undefined : Number(version),
    data: dataText,
    parsedData: data.value,
  };
}

function missing(field: string): never {
  throw badField(field, 'is missing');
}

/** `12.0` is how some serialisers write 12. */
const digitsAt = (text: string, { start, end }: Span): string => text.slice(start, end).replace(/\.0+$/, '');

const isId = (text: string): boolean => text.length <= ID_LENGTH && !text.includes('\0');

function parseType(given: string | undefined, field: string): string {
  if (given === undefined) missing(field);
  const { data: type, error } = eventType.safeParse(given);
  if (type === undefined) throw badField(field, error.issues[0]!.message);
  if (type.startsWith(OWN_TYPE_PREFIX))
    throw badField(field, `may not begin with "${OWN_TYPE_PREFIX}", which is for Cartwire's own events`);
  return type;
}

function parseCreatedAt(given: string, field: string): string {
  const time = parseTime(given);
  if (!time) throw badField(field, `${TIME_HINT}, not "${given}"`);
  return time.toISOString();
}

/** `data` is the publisher's own, so an id that cannot name an entity is passed over and not refused. */
function objectIdOf({ object }: Record<string, unknown>, dataText: string): string | undefined {
  const id = isObject(object) ? object.id : undefined;
  if (typeof id === 'string') return id !== '' && isId(id) ? id : undefined;
  if (typeof id !== 'number') return undefined;
  if (Number.isSafeInteger(id)) return String(id);
  const digits = digitsAt(dataText, spanOf(dataText, ['object', 'id'])!);
  return isId(digits) ? digits : undefined;
}
