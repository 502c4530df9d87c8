// Other formats are rewritten as the JSON of a plain event, so that one parser checks them all. `data` stays text
// throughout: parsing it would change `19.90` and 64-bit ids.
import { isUtf8 } from 'node:buffer';
import { membersAt, plainName, stringAt, valueAt } from '#contracts';

/** The JSON text of an object's members, under their names in lower case and without `_` or `-`. */
export type Members = ReadonlyMap<string, string>;

/** The text without the white space around it, if it is exactly one JSON value. */
export function jsonIn(input: Buffer | string): string | undefined {
  if (typeof input !== 'string' && !isUtf8(input)) return undefined;
  const text = input.toString().trim();
  try {
    return valueAt(text).end === text.length ? text : undefined;
  } catch {
    return undefined;
  }
}

/** `json` must be valid. A value that is no object has no members. */
export function membersOf(json: string | undefined): Members {
  if (!json?.startsWith('{')) return new Map();
  return new Map(membersAt(json).map(({ name, value }) => [plainName(name), json.slice(value.start, value.end)]));
}

/** The value of a JSON string, or a number as it was written. */
export function scalarOf(json: string | undefined): string | undefined {
  if (json?.startsWith('"')) return stringAt(json, 0);
  return json && /^[\d-]/.test(json) ? json : undefined;
}

/** `data` must be valid JSON. It comes last, so no field can take its place. */
export function writeEvent(fields: Record<string, string | undefined>, data: string | undefined): Buffer {
  const members = Object.entries(fields)
    .filter(([name, value]) => value !== undefined && plainName(name) !== 'data')
    .map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`);
  if (data !== undefined) members.push(`"data":${data}`);
  return Buffer.from(`{${members.join()}}`);
}
