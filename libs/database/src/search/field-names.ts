// What a field's name says about its value. The same few hundred names come in every event of a shop, and mostly in
// the same order. So each is matched against the patterns once, and remembers which name followed it.

/** `name` counts only where its value begins with `#`, as the name of a Shopify order does. */
export type FieldKind = 'reference' | 'personal' | 'name';

export interface Field {
  /** In snake case. */
  name: string;
  kind: FieldKind | undefined;
}

export interface KnownName {
  readonly field: Field;
  /** With its quotes. */
  readonly written: Uint8Array;
  /** The slot of the name that came after it the last time. */
  nextSlot: number;
}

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

/** With the quotes. */
const LONGEST_NAME = 66;
/** A power of two. */
const SLOTS = 4096;
const NAMES_PER_SLOT = 4;

/** Stands for no name, and for one that is too long to have a kind. */
export const UNNAMED: KnownName = { field: { name: '', kind: undefined }, written: new Uint8Array(), nextSlot: 0 };

/** A slot keeps a few names, the newest first: among the hundreds in a shop's orders, some always share one. */
const known = Array.from({ length: SLOTS }, (): KnownName[] => []);

function fieldNamed(written: string): Field {
  const name = written
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .replace(/[ .-]/g, '_')
    .toLowerCase();
  return { name, kind: KINDS.find(([, pattern]) => pattern.test(name))?.[0] };
}

function isWrittenAt({ written }: KnownName, json: Buffer, start: number): boolean {
  if (start + written.length > json.length) return false;
  for (let at = 1; at < written.length; at++) if (written[at] !== json[start + at]) return false;
  return true;
}

/** The name that is expected after `previous`, if the string that opens at `start` is that one. */
export function expectedAt({ nextSlot }: KnownName, json: Buffer, start: number): KnownName | undefined {
  const names = known[nextSlot]!;
  for (let place = 0; place < names.length; place++) if (isWrittenAt(names[place]!, json, start)) return names[place];
  return undefined;
}

/** The name that lies from `start` to `end` with its quotes. From now on it is expected after `previous`. */
export function nameAt(previous: KnownName, json: Buffer, start: number, end: number): KnownName {
  const length = end - start;
  if (length > LONGEST_NAME) return UNNAMED;
  const mix = ((length * 31 + json[start + 1]!) * 31 + json[start + (length >> 1)]!) * 31 + json[end - 2]!;
  previous.nextSlot = mix & (SLOTS - 1);
  const found = expectedAt(previous, json, start);
  if (found) return found;
  const field = fieldNamed(json.toString('latin1', start + 1, end - 1));
  const name = { field, written: Uint8Array.from(json.subarray(start, end)), nextSlot: 0 };
  const names = known[previous.nextSlot]!;
  if (names.unshift(name) > NAMES_PER_SLOT) names.pop();
  return name;
}
