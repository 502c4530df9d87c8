// The binary mode of CloudEvents: the attributes are headers, and the body is `data`.
import { isUtf8 } from 'node:buffer';
import { Refusal } from '../events/refusal.js';
import { jsonIn, writeEvent } from './event-text.js';

type Headers = Readonly<Record<string, string | string[] | undefined>>;

/** HTTP's binding has `ce-` and Kafka's `ce_`. Bridges between the two often keep the other's. */
const ATTRIBUTE = /^ce[-_](.+)/;

/** By the specification a CloudEvents content type means the structured mode, whatever other headers there are. */
export const isBinaryMode = (headers: Headers): boolean =>
  (headers['ce-specversion'] ?? headers['ce-type'] ?? headers.ce_specversion ?? headers.ce_type) !== undefined &&
  !/^\s*application\/cloudevents/i.test(String(headers['content-type']));

/** HTTP's binding quotes and percent-encodes values. Several SDKs do neither, so what cannot be decoded stays. */
export function decodeHttpValue(header: string): string {
  const bytes = Buffer.from(header, 'latin1');
  const text = isUtf8(bytes) ? bytes.toString() : header;
  const unquoted = /^".*"$/.test(text) ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
  try {
    return decodeURIComponent(unquoted);
  } catch {
    return unquoted;
  }
}

/** The same event in the structured mode. The headers' names must be in lower case. */
export function toStructuredMode(headers: Headers, body: Buffer, decode = (value: string) => value): Buffer {
  const attributes = Object.fromEntries(
    Object.entries(headers).flatMap(([header, value]) => {
      const name = ATTRIBUTE.exec(header)?.[1];
      return name && typeof value === 'string' ? [[name, decode(value)]] : [];
    }),
  );
  // Without a version the parser would take it for a plain event, whose id does not depend on its source.
  attributes.specversion = attributes.specversion?.trim() || 'missing';
  const data = jsonIn(body);
  if (data === undefined && body.length > 0)
    throw new Refusal(400, 'invalid_json', 'The data of a binary CloudEvent must be JSON in UTF-8');
  return writeEvent(attributes, data);
}
