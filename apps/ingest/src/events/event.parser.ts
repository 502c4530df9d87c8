import {
  elementsAt,
  eventType,
  LIMITS,
  membersAt,
  OWN_TYPE_PREFIX,
  parseTime,
  plainName,
  spanOf,
  stringAt,
  TIME_HINT,
  valueAt,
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
  /** Set by a source, where `data` has `platform_object`. */
  platform?: string;
  /** The JSON text of `data`, untouched. */
  data: string;
}

const ID_LENGTH = 255;
const utf8 = new TextDecoder('utf-8', { fatal: true });

const notJson = (error: unknown) =>
  new Refusal(400, 'invalid_json', `The body is not JSON in UTF-8: ${describeError(error)}`);

function asJson<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw notJson(error);
  }
}

/** Counts the brackets of a large text before it is parsed: one of nothing but `{},` would take twenty times its size. */
function checkObjectCount(bytes: Buffer): void {
  let count = 0;
  for (const mark of Buffer.from('{['))
    for (let at = bytes.indexOf(mark); at >= 0 && count <= LIMITS.objects; at = bytes.indexOf(mark, at + 1)) count++;
  if (count > LIMITS.objects)
    throw new Refusal(413, 'too_large', `The message has more than ${LIMITS.objects} objects and arrays`);
}

export function readJson(bytes: Buffer): unknown {
  if (bytes.length > LIMITS.eventBytes) checkObjectCount(bytes);
  return asJson(() => JSON.parse(utf8.decode(bytes)) as unknown);
}

/**
 * Reads one event, or an array of them. One bad event refuses them all.
 * `data` is checked but not parsed: building its objects would be a fifth of ingest's work.
 */
export function parseEvents(bytes: Buffer): { events: PublishedEvent[]; isArray: boolean } {
  const text = asJson(() => utf8.decode(bytes));
  try {
    const isArray = /^\s*\[/.test(text);
    return { events: isArray ? parseArray(text) : [parseEvent(text, '')], isArray };
  } catch (error) {
    // If it is no JSON at all, the parser has the better words for it, but it needs too much memory for a large body.
    if (bytes.length <= LIMITS.eventBytes) readJson(bytes);
    throw error instanceof SyntaxError ? notJson(error) : error;
  }
}

function parseArray(text: string): PublishedEvent[] {
  const elements = elementsAt(text, undefined, LIMITS.eventsPerRequest + 1);
  if (elements.length > LIMITS.eventsPerRequest)
    throw new Refusal(413, 'too_many_events', `An array may hold no more than ${LIMITS.eventsPerRequest} events`);
  return elements.map(({ start, end }, index) => parseEvent(text.slice(start, end), `[${index}].`));
}

function parseEvent(text: string, place: string): PublishedEvent {
  const subject = place ? `The event at ${place.slice(0, -1)}` : 'The event';
  if (!/^\s*\{/.test(text))
    throw new Refusal(422, 'invalid_event', `${subject} must be an object with "type" and "data"`);
  if (text.length > LIMITS.eventBytes / 3 && Buffer.byteLength(text) > LIMITS.eventBytes)
    throw new Refusal(413, 'too_large', `${subject} is larger than ${LIMITS.eventBytes} bytes`);

  // `storeId` and `Store-ID` mean `store_id`. Ignoring them would put the event into the wrong store.
  const fields = new Map<string, Span>();
  for (const { name, value } of membersAt(text)) fields.set(plainName(name), value);

  const scalar = (name: string, plain = name): string | undefined => {
    const span = fields.get(plain);
    if (!span || text[span.start] === 'n') return undefined;
    const written = idAt(text, span);
    if (written === undefined)
      throw badField(place + name, `must be text or a number of up to ${ID_LENGTH} characters, without NUL`);
    return written.trim() || undefined;
  };

  const type = parseType(scalar('type'), `${place}type`);
  const data = fields.get('data');
  if (!data || text[data.start] !== '{') throw badField(`${place}data`, data ? 'must be an object' : 'is missing');
  if (data.depth > LIMITS.nesting) throw badField(`${place}data`, `is nested deeper than ${LIMITS.nesting} levels`);
  const dataText = text.slice(data.start, data.end);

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
    entityId: scalar('entity_id', 'entityid') ?? objectIdOf(dataText) ?? attribute('subject'),
    createdAt: createdAt && parseCreatedAt(createdAt, place + (ownTime ? 'created_at' : 'time')),
    schemaVersion: version === undefined ? undefined : Number(version),
    data: dataText,
  };
}

function missing(field: string): never {
  throw badField(field, 'is missing');
}

/** A string or a number that can serve as an id. A number is taken as it was written: it may have 64 bits. */
function idAt(text: string, { start, end }: Span): string | undefined {
  if (!/["\d-]/.test(text[start]!)) return undefined;
  // `12.0` is how some serialisers write 12.
  const id = text[start] === '"' ? stringAt(text, start, end) : text.slice(start, end).replace(/\.0+$/, '');
  return id.length <= ID_LENGTH && !id.includes('\0') ? id : undefined;
}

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
function objectIdOf(data: string): string | undefined {
  const usual = '{"object":{"id":';
  const span = data.startsWith(usual) ? valueAt(data, usual.length) : spanOf(data, ['object', 'id']);
  return (span && idAt(data, span)) || undefined;
}
