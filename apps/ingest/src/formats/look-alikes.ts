// Says what refused input seems to be, so that its sender knows which setting to change.
import { isUtf8 } from 'node:buffer';
import { LIMITS } from '#contracts';
import { Refusal } from '../events/refusal.js';
import { hasSchemaEnvelope, isChangeRecord } from './debezium.js';
import { jsonIn, membersOf } from './event-text.js';

type Headers = Readonly<Record<string, unknown>>;

const SEND_JSON = 'Send plain JSON';
const START_BYTES = 512;

/** By the first bytes, in hexadecimal. The first that fits counts. */
const BY_MAGIC: [RegExp, string][] = [
  [/^(fffe|feff|(7b|5b)00|00(7b|5b)00)/, 'JSON in UTF-16. Send UTF-8'],
  [/^030[05].{32}/, `the framing of AWS Glue's schema registry. ${SEND_JSON}, without the registry's serializer`],
  [/^4f626a01/, `an Avro container file. ${SEND_JSON}`],
  [/^c301.{16}/, `Avro's single-object encoding. ${SEND_JSON}`],
  [/^1f8b/, "gzip. By HTTP, say so in Content-Encoding. In Kafka, leave it to the producer's compression.type"],
  [/^28b52ffd/, `zstd. ${SEND_JSON}`],
  [/^504b0304/, `a ZIP archive. ${SEND_JSON}`],
  [/^aced0005/, `a serialized Java object. ${SEND_JSON}`],
  [/^(8[1-f]|de00..)[ab]/, `MessagePack. ${SEND_JSON}`],
  [/^(a[1-f]|b[0-7f])[67]/, `CBOR. ${SEND_JSON}`],
];

const BY_TEXT: [RegExp, string][] = [
  [/^\s*</, `XML. ${SEND_JSON}`],
  [/^(a:\d+:\{|O:\d+:")/, `the output of PHP's serialize(). ${SEND_JSON}, from json_encode()`],
  [/^Struct\{/, "a record of Kafka Connect's StringConverter. Set value.converter to the JsonConverter"],
  [/^\s*\[?\{\s*'/, `a printed Python dict. ${SEND_JSON}, from json.dumps()`],
  [/^(eyJ|W3si)[\w+/=-]+\s*$/, 'JSON in base64. Send it decoded'],
  [/^[\w.%[\]-]+=[^\s&]*(&|$)/, `a form. ${SEND_JSON}`],
];

/** Whether the bytes are a run of Protobuf's fields from first to last. */
function isProtobuf(bytes: Buffer): boolean {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let shift = 0; shift < 70 && at < bytes.length; shift += 7) {
      value += (bytes[at]! & 0x7f) * 2 ** shift;
      if (bytes[at++]! < 0x80) return value;
    }
    return NaN;
  };
  while (at < bytes.length) {
    const tag = varint();
    const wireType = tag >= 8 ? tag % 8 : NaN;
    const value = wireType === 0 || wireType === 2 ? varint() : 0;
    const length = { 0: 0, 1: 8, 2: value, 5: 4 }[wireType];
    if (length === undefined || Number.isNaN(value)) return false;
    at += length;
  }
  return at === bytes.length;
}

function binaryLookAlike(bytes: Buffer, contentType: string): string {
  if (bytes[0] === 0 && bytes.length > 5) {
    const format = bytes[5] === '{'.charCodeAt(0) ? 'JSON' : 'Avro or Protobuf';
    return `${format} in a schema registry's framing, with the schema id ${bytes.readUInt32BE(1)}. ${SEND_JSON}, without the registry's serializer`;
  }
  if (/avro/i.test(contentType)) return `Avro. ${SEND_JSON}`;
  if (/proto/i.test(contentType) || isProtobuf(bytes)) return `Protobuf. ${SEND_JSON}`;
  return `a binary format, such as Avro without its schema. ${SEND_JSON}`;
}

function jsonLookAlike(json: string, headers: Headers): string | undefined {
  const members = membersOf(json);
  if (members.has('database64')) return 'a CloudEvent with data_base64. Send JSON in data';
  if (members.has('type')) return undefined;
  if (isChangeRecord(members)) return "a Debezium change record. Those of an outbox are read from Kafka's inbox";
  if (headers.id !== undefined)
    return "a record of Debezium's outbox router without its type. Set table.fields.additional.placement to type:header:eventType";
  if (hasSchemaEnvelope(members)) return "Kafka Connect's schema envelope, around something that is no event";
  return /^"\s*[{[]/.test(json) ? 'JSON that was encoded twice' : undefined;
}

export function lookAlikeOf(bytes: Buffer, headers: Headers): string | undefined {
  if (bytes.length === 0) return 'an empty message, or a tombstone';
  const start = bytes.subarray(0, START_BYTES);
  const [hex, text] = [start.toString('hex'), start.toString('latin1')];
  const byMagic = BY_MAGIC.find(([magic]) => magic.test(hex));
  if (byMagic) return byMagic[1];
  // Reading a large body again would cost as much as accepting it.
  const isSmall = bytes.length <= LIMITS.eventBytes;
  const json = isSmall ? jsonIn(bytes) : undefined;
  if (json !== undefined) return jsonLookAlike(json, headers);
  if (/^\s*[{[]\s*["{]/.test(text)) {
    if (!isUtf8(bytes)) return 'JSON in Latin-1 or another legacy encoding. Send UTF-8';
    const isLines = isSmall && jsonIn(bytes.subarray(0, Math.max(0, bytes.indexOf('\n')))) !== undefined;
    return isLines ? 'JSON Lines. Send the events as an array' : undefined;
  }
  const hasControls = start.some((byte) => byte < 32 && byte !== 9 && byte !== 10 && byte !== 13);
  const byText = hasControls ? undefined : BY_TEXT.find(([pattern]) => pattern.test(text));
  if (byText) return byText[1];
  const isBinary = hasControls || !isUtf8(bytes) || (text.startsWith('\n') && isSmall && isProtobuf(bytes));
  return isBinary ? binaryLookAlike(bytes.subarray(0, LIMITS.eventBytes), String(headers['content-type'])) : undefined;
}

/** Adds to a refusal of input that is no event at all what it looks like. Any other error is given back. */
export function withLookAlike<Thrown>(error: Thrown, bytes: Buffer, headers: Headers): Thrown | Refusal {
  if (!(error instanceof Refusal)) return error;
  const { status, code, message, context } = error;
  const isNoEvent = code === 'invalid_json' || code === 'invalid_event' || /^(type|data) is missing/.test(message);
  const lookAlike = isNoEvent ? lookAlikeOf(bytes, headers) : undefined;
  return lookAlike ? new Refusal(status, code, `${message}. It looks like ${lookAlike}`, context) : error;
}
