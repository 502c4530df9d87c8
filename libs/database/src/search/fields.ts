// Finds the fields of an event's data that people search by. Every logged byte passes here once, so it parses nothing:
// it walks the bytes of JSON that ingest has checked. It never throws, and text that is cut off simply ends.
import { expectedAt, nameAt, UNNAMED, type Field } from './field-names.js';

/** Gets a string without its quotes, or a number. `parents` are the fields of the objects around it, outermost first. */
export type FieldVisitor = (field: Field, start: number, end: number, parents: readonly Field[]) => void;

const [QUOTE, HASH, MINUS, ZERO, NINE, COLON, BACKSLASH] = [34, 35, 45, 48, 57, 58, 92];
const [SPACE, COMMA, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [32, 44, 93, 123, 125];

const endsNumber = (byte: number) => byte <= SPACE || byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;

/** The position after the string that opens at `start`. */
function pastString(json: Buffer, start: number): number {
  let at = start + 1;
  while (at < json.length) {
    const byte = json[at++];
    if (byte === QUOTE) break;
    if (byte === BACKSLASH) at++;
  }
  return at;
}

/** Visits each value of a field that has a kind, at any depth. The elements of an array count as its field's values. */
export function visitFields(json: Buffer, visit: FieldVisitor): void {
  const { length } = json;
  const parents: Field[] = [];
  let name = UNNAMED;
  let { field } = name;
  for (let at = 0; at < length;) {
    const start = at;
    const byte = json[at++]!;
    if (byte === QUOTE) {
      const expected = start > 0 && json[start - 1] !== COLON ? expectedAt(name, json, start) : undefined;
      const end = expected ? start + expected.written.length : pastString(json, start);
      for (at = end; at < length && json[at]! <= SPACE;) at++;
      if (at >= length) return;
      if (json[at] === COLON) {
        at++;
        name = expected ?? nameAt(name, json, start, end);
        field = name.field;
      } else if (field.kind && (field.kind !== 'name' || json[start + 1] === HASH))
        visit(field, start + 1, end - 1, parents);
    } else if (byte === OPEN_OBJECT) {
      parents.push(field);
    } else if (byte === CLOSE_OBJECT) {
      field = parents.pop() ?? UNNAMED.field;
    } else if (field.kind && field.kind !== 'name' && (byte === MINUS || (byte >= ZERO && byte <= NINE))) {
      while (at < length && !endsNumber(json[at]!)) at++;
      if (at < length) visit(field, start, at, parents);
    }
  }
}

/** The text of a value that {@link visitFields} has found. */
export function textAt(json: Buffer, start: number, end: number): string {
  const written = json.toString('utf8', start, end);
  try {
    return written.includes('\\') ? (JSON.parse(`"${written}"`) as string) : written;
  } catch {
    return written;
  }
}
