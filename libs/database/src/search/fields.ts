// Finds the fields of an event's data that people search by. Every logged byte passes here once, so it parses nothing:
// it walks the bytes of JSON that ingest has checked. It never throws, and text that is cut off simply ends.

/** `name` counts only where its value begins with `#`, as the name of a Shopify order does. */
export type FieldKind = 'reference' | 'personal' | 'name';

export interface Field {
  /** In snake case. */
  name: string;
  kind: FieldKind | undefined;
}

/** Gets a string without its quotes, or a number. `parents` are the fields of the objects around it, outermost first. */
export type FieldVisitor = (field: Field, start: number, end: number, parents: readonly Field[]) => void;

const KINDS: [FieldKind, RegExp][] = [
  ['personal', /(e_?mail(_?address)?|last_?name|surname|family_?name|(vat|tax)_id)(e?s)?$/],
  ['reference', /(^|_)(id|uuid|sku|barcode|ean|gtin)s?$/],
  ['reference', /^((order|customer|product|invoice|document|confirmation|shipment|po)_?)?(number|no|id)s?$/],
  ['reference', /(^|_)track(ing)?(_?(number|code|no))?s?$/],
  [
    'reference',
    /^((entity|parent|increment|order_?increment)_?id|(order|customer)s?|(order|customer)s_?(ids?|number))$/,
  ],
  ['name', /^(order_)?name$/],
];

const [QUOTE, HASH, MINUS, ZERO, NINE, COLON, BACKSLASH] = [34, 35, 45, 48, 57, 58, 92];
const [SPACE, COMMA, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [32, 44, 93, 123, 125];
const LONGEST_NAME = 64;
/** A power of two. */
const SLOTS = 4096;
const NAMES_PER_SLOT = 4;
const UNNAMED: Field = { name: '', kind: undefined };

function fieldNamed(written: string): Field {
  const name = written
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .replace(/[ .-]/g, '_')
    .toLowerCase();
  return { name, kind: KINDS.find(([, pattern]) => pattern.test(name))?.[0] };
}

interface KnownName {
  written: Uint8Array;
  field: Field;
}

/**
 * The names seen last, so that a name is matched against the patterns once and not in every event. A slot keeps a few,
 * the newest first: among the hundreds of names in a shop's orders, some always share one.
 */
const known = Array.from({ length: SLOTS }, (): KnownName[] => []);

function isWrittenAt({ written }: KnownName, json: Buffer, start: number): boolean {
  let same = 0;
  while (same < written.length && written[same] === json[start + same]) same++;
  return same === written.length;
}

function fieldAt(json: Buffer, start: number, end: number): Field {
  const length = end - start;
  if (length > LONGEST_NAME) return UNNAMED;
  const slot = (((length * 31 + json[start]!) * 31 + json[start + (length >> 1)]!) * 31 + json[end - 1]!) & (SLOTS - 1);
  const names = known[slot]!;
  for (const name of names) if (name.written.length === length && isWrittenAt(name, json, start)) return name.field;
  const field = fieldNamed(json.toString('latin1', start, end));
  if (names.unshift({ written: Uint8Array.from(json.subarray(start, end)), field }) > NAMES_PER_SLOT) names.pop();
  return field;
}

const endsNumber = (byte: number) => byte <= SPACE || byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;

/** Visits each value of a field that has a kind, at any depth. The elements of an array count as its field's values. */
export function visitFields(json: Buffer, visit: FieldVisitor): void {
  const { length } = json;
  const parents: Field[] = [];
  let field = UNNAMED;
  for (let at = 0; at < length;) {
    const start = at;
    const byte = json[at++]!;
    if (byte === QUOTE) {
      while (at < length) {
        const inner = json[at];
        if (inner === QUOTE) break;
        at += inner === BACKSLASH ? 2 : 1;
      }
      const end = at++;
      while (at < length && json[at]! <= SPACE) at++;
      if (at >= length) return;
      if (json[at] === COLON) field = fieldAt(json, start + 1, end);
      else if (field.kind && (field.kind !== 'name' || json[start + 1] === HASH)) visit(field, start + 1, end, parents);
    } else if (byte === OPEN_OBJECT) {
      parents.push(field);
    } else if (byte === CLOSE_OBJECT) {
      field = parents.pop() ?? UNNAMED;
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
