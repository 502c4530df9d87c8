// What an event is found by. The index has only hashes of terms, so a hit is a candidate that its reader must check.
// These hashes are a stored format: a change here needs a migration that empties `search_segments`.
import { addressCoresIn, OWN_TYPE_PREFIX, patternsMatching, plainId } from '#contracts';
import { textAt, visitFields } from './fields.js';

/** Rises whenever an event gets further terms. An erasure counts on every segment having them all. */
export const TERMS_VERSION = 2;

/**
 * The same text hashes differently in each of these. A `link` is for erasures and stories, which must miss nothing: an
 * address anywhere in the text, or an id that was not written plainly.
 */
const SEEDS = { reference: 1, personal: 2, type: 3, store: 4, source: 5, endpoint: 6, link: 7 };
export type TermKind = keyof typeof SEEDS;

const [FNV_BASIS, FNV_PRIME] = [0x811c9dc5, 0x01000193];
const [HASH, BACKSLASH, DELETE] = [35, 92, 127];
const [QUOTE, DOT, ZERO, LOWER_G] = [34, 46, 48, 103];
/** An `@` as it is, and as JSON, a URL and HTML escape it. */
const AT_SIGNS = [64, ...['\\u0040', '%40', '&#'].map((text) => Buffer.from(text))];
/** No search is longer, even if each of its 255 characters is written as an escape. */
const LONGEST_VALUE = 255 * 6;

const mixed = (state: number, code: number): number => Math.imul(state ^ code, FNV_PRIME);
const seeded = (kind: TermKind): number => mixed(FNV_BASIS, SEEDS[kind]);

/** FNV-1a, cut to the 31 bits of a positive `integer`. */
export function hashOf(kind: TermKind, term: string): number {
  let state = seeded(kind);
  for (let at = 0; at < term.length; at++) state = mixed(state, term.charCodeAt(at));
  return state >>> 1;
}

/** A value as it is compared. The way through upper case makes "Strauß" and "STRAUSS" equal, and "Yılmaz" and "YILMAZ". */
export function termOf(text: string): string {
  const lower = text
    .replace(/^[\s#]+/, '')
    .replace(/[‘’ʼ]/g, "'")
    .trimEnd()
    .toLowerCase();
  return /^[ -~]*$/.test(lower) ? lower : lower.toUpperCase().toLowerCase().replaceAll('i\u0307', 'i').normalize();
}

/** What {@link termOf} makes of each byte that stands for itself wherever it is, and 0 for the others. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte <= HASH || byte === BACKSLASH || byte >= DELETE ? 0 : termOf(String.fromCharCode(byte)).charCodeAt(0),
);
const [REFERENCE_STATE, PERSONAL_STATE] = [seeded('reference'), seeded('personal')];

/** Most values are plain ASCII, and are hashed where they stand. */
function hashAt(kind: 'reference' | 'personal', json: Buffer, start: number, end: number): number {
  let state = kind === 'personal' ? PERSONAL_STATE : REFERENCE_STATE;
  for (let at = start; at < end; at++) {
    const code = FOLDED[json[at]!]!;
    if (code === 0) return hashOf(kind, termOf(textAt(json, start, end)));
    state = mixed(state, code);
  }
  return state >>> 1;
}

/** An event that has this id in any spelling, as its entity's or in a field of ids, has one of these hashes. */
export const hashesOfId = (id: string): number[] => [hashOf('reference', termOf(id)), hashOf('link', termOf(id))];

/** An event that has one of a text's addresses, anywhere and however it is escaped, has one of these hashes. */
export const hashesOfAddresses = (text: string): number[] =>
  addressCoresIn(text).map((core) => hashOf('link', termOf(core)));

function hashPlainId(written: string, add: (hash: number) => void): void {
  const id = plainId(written);
  if (id !== undefined && id !== written) add(hashOf('link', termOf(id)));
}

export function hashEntityId(entityId: string, add: (hash: number) => void): void {
  add(hashOf('reference', termOf(entityId)));
  hashPlainId(entityId, add);
  if (entityId.includes('@')) hashesOfAddresses(entityId).forEach(add);
}

/** Only the text between the quotes around an `@` is decoded. */
function hashAddresses(data: Buffer, add: (hash: number) => void): void {
  for (const sign of AT_SIGNS)
    for (let at = data.indexOf(sign); at >= 0; at = data.indexOf(sign, at)) {
      const start = data.lastIndexOf(QUOTE, at) + 1;
      at = data.indexOf(QUOTE, at);
      if (at < 0) break;
      hashesOfAddresses(data.toString('utf8', start, at)).forEach(add);
    }
}

/** Gives the hash of each value that an event's `data` is found by. One may come several times. */
export function hashData(data: Buffer, add: (hash: number) => void): void {
  visitFields(data, ({ kind }, start, end) => {
    if (end === start || end - start > LONGEST_VALUE) return;
    add(hashAt(kind === 'personal' ? kind : 'reference', data, start, end));
    // As in `gid://shopify/Order/7` and `7.0`.
    if (data[start] === LOWER_G || (data[end - 1] === ZERO && data.subarray(start, end).includes(DOT)))
      hashPlainId(textAt(data, start, end), add);
  });
  hashAddresses(data, add);
}

export function hasTerm(data: Buffer, term: string): boolean {
  const hash = hashOf('reference', term);
  let found = false;
  visitFields(data, (_, start, end) => {
    if (found || end - start > LONGEST_VALUE) return;
    found = hashAt('reference', data, start, end) === hash && termOf(textAt(data, start, end)) === term;
  });
  return found;
}

/** The filters on `type` that take a type. In the log, unlike at an endpoint, `*.suffix` takes Cartwire's own too. */
export function typeFiltersTaking(type: string): string[] {
  const patterns = patternsMatching(type).filter((pattern) => pattern !== '*');
  return type.startsWith(OWN_TYPE_PREFIX) ? [...patterns, `*${type.slice(type.lastIndexOf('.'))}`] : patterns;
}
