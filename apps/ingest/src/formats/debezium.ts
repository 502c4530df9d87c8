// Debezium's outbox records. Its event router writes a row's payload as the value, its id as the header `id` and its
// aggregate's id as the key. Without the router, the value is a change record with the whole row in `after`.
import { plainName } from '#contracts';
import { Refusal } from '../events/refusal.js';
import { jsonIn, membersOf, scalarOf, writeEvent, type Members } from './event-text.js';

export interface ConnectRecord {
  key: Buffer | null;
  value: Buffer;
  /** With names in lower case. */
  headers: Readonly<Record<string, string | string[] | undefined>>;
  timestamp: number;
}

/** One row of an outbox. */
interface Row {
  /** Gives a column other than the payload, by its plain name. */
  column(name: string): string | undefined;
  /** JSON text: the payload itself, or a string that holds it. */
  payload: string | undefined;
  entityId: string | undefined;
  time: string | undefined;
}

const EVENT_FIELDS = /^(type|data|id|storeid|idempotencykey|entityid|createdat|schemaversion)$/;
const THIN_FIELDS = /^(eventtype|entityid|storeid|occurredat)$/;
const NO_VALUE = /^(null|"\s*")$/;
/** Debezium adds this header to every record in its newer versions. */
const CONNECTOR_HEADER = '__debezium.context.connectorname';

export const hasSchemaEnvelope = (members: Members): boolean =>
  members.size === 2 && members.has('schema') && members.has('payload');

export const isChangeRecord = (members: Members): boolean =>
  members.has('op') && !members.has('data') && (members.has('after') || members.has('before'));

/** Kafka Connect's JSON converter wraps every key and value so, unless `schemas.enable` is false. */
function withoutSchema(json: string): string {
  const members = membersOf(json);
  return hasSchemaEnvelope(members) ? members.get('payload')! : json;
}

/** A JSON column arrives as a string, unless the router expands it. */
const expanded = (json: string | undefined) => (json?.startsWith('"') && jsonIn(scalarOf(json)!)) || json;

/** A key or a header, as a string converter or the JSON converter wrote it. */
function textOf(written: string | undefined): string | undefined {
  const json = written && /^["{]/.test(written) ? jsonIn(written) : undefined;
  return json ? scalarOf(withoutSchema(json)) : written;
}

const typeOf = ({ column }: Pick<Row, 'column'>) => column('eventtype') ?? column('type');

/** A product may have `type` and `data` too. So a payload with further members is an event only if its row agrees. */
function isWholeEvent(payload: Members, rowType: string | undefined): boolean {
  const type = scalarOf(payload.get('type'));
  if (type === undefined || !payload.has('data')) return false;
  if (rowType === undefined || rowType.toLowerCase() === type.toLowerCase() || payload.has('specversion')) return true;
  return [...payload.keys()].every((name) => EVENT_FIELDS.test(name));
}

/** Magento's thin message, which the inbox reads by rules of its own. */
const isThinPayload = (payload: Members, rowType: string | undefined): boolean =>
  payload.has('eventtype') &&
  payload.has('entityid') &&
  (rowType === undefined || [...payload.keys()].every((name) => THIN_FIELDS.test(name)));

function eventOf(row: Row): Buffer {
  const payload = expanded(row.payload);
  const members = membersOf(payload);
  const fields = {
    type: typeOf(row),
    store_id: row.column('storeid'),
    id: row.column('id'),
    entity_id: row.entityId,
    created_at: row.time,
    schema_version: row.column('schemaversion'),
  };
  if (!isWholeEvent(members, fields.type)) return writeEvent(fields, payload);
  // The row gives what the event leaves out or leaves empty. Of two members with one name, the last counts.
  const added = Object.entries(members.has('specversion') ? { store_id: fields.store_id } : fields)
    .filter(([name, value]) => value !== undefined && NO_VALUE.test(members.get(plainName(name)) ?? 'null'))
    .map(([name, value]) => `,"${name}":${JSON.stringify(value)}`);
  return Buffer.from(`${payload!.slice(0, -1)}${added.join('')}}`);
}

/** Null for a deletion or a truncation, which is how an outbox is kept small. */
function fromChange(change: Members): Buffer | null {
  const [operation, source] = [scalarOf(change.get('op')), membersOf(change.get('source'))];
  // A deletion may name only the row's key, so it does not show whether its table is an outbox.
  if (operation === 'd' || operation === 't') return null;
  const row = membersOf(expanded(change.get('after')));
  const refuse = (fault: string) => {
    const table = scalarOf(source.get('table'))?.slice(0, 100) ?? 'unknown';
    return new Refusal(422, 'invalid_event', `This is a Debezium change record of the table "${table}". ${fault}`);
  };
  if (!row.has('payload') || !row.has('id'))
    throw refuse('Only an outbox is read, with the columns id, type and payload');
  if (operation !== 'c' && operation !== 'r')
    throw refuse('Only new rows of an outbox are events, and this is an update');
  const column = (name: string) => scalarOf(row.get(name));
  const time = scalarOf(source.get('tsms')) ?? scalarOf(change.get('tsms'));
  return eventOf({ column, payload: row.get('payload'), entityId: column('aggregateid'), time });
}

function fromRouter(record: ConnectRecord, json: string, value: string): Buffer | undefined {
  const headers = new Map(Object.entries(record.headers).map(([name, text]) => [plainName(name), text?.toString()]));
  const header = (name: string) => textOf(headers.get(name));
  const members = membersOf(value);
  // Columns that are placed in the `envelope` stand beside the payload.
  const isEnvelope =
    members.has('payload') &&
    !members.has('data') &&
    typeOf({ column: header }) === undefined &&
    (members.has('type') || members.has('eventtype'));
  const column = (name: string) => header(name) ?? (isEnvelope ? scalarOf(members.get(name)) : undefined);
  const payload = isEnvelope ? members.get('payload') : value;
  const [type, content] = [typeOf({ column }), membersOf(expanded(payload))];

  // Other producers have a header `id` too, and it need not be unique. What can be read as it stands is left alone.
  const isWrapped = isEnvelope || value !== json || value.startsWith('"');
  const isCertain = isWrapped || CONNECTOR_HEADER in record.headers;
  if (!isCertain && (type === undefined || value.startsWith('[') || isWholeEvent(content, type))) return undefined;
  if (value === json && !isEnvelope && isThinPayload(content, type)) return undefined;

  const time = record.timestamp > 0 ? String(record.timestamp) : undefined;
  return eventOf({ column, payload, entityId: textOf(record.key?.toString()), time });
}

/** The event in an outbox record. Null if there is none to be had, and undefined if it is no outbox record. */
export function fromOutbox(record: ConnectRecord): Buffer | null | undefined {
  const json = jsonIn(record.value);
  if (json === undefined) return undefined;
  const value = withoutSchema(json);
  const members = membersOf(value);
  if (isChangeRecord(members) && members.has('source')) return fromChange(members);
  if (record.headers.id !== undefined) return fromRouter(record, json, value);
  // Any other connector's record that holds a plain event.
  const payload = value === json ? undefined : expanded(value);
  return isWholeEvent(membersOf(payload), undefined) ? Buffer.from(payload!) : undefined;
}
