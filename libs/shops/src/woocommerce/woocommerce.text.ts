import type { Fields } from '../reading/fields.js';

/** The entities that WordPress writes into titles. */
const ENTITIES = new Map(
  Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0', ndash: '–', mdash: '—' }),
);

/** A title as plain text. */
export function title(from: Fields, key: string): string | null {
  const decode = (whole: string, code?: string, name = '') =>
    code ? String.fromCodePoint(Number(code)) : (ENTITIES.get(name) ?? whole);
  return from.text(key)?.replace(/&(?:#(\d{2,6})|([a-z]+));/g, decode) ?? null;
}
