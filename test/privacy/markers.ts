// Markers stand in for personal data. Each begins alike, so that one is seen in any encoding, and also when cut short.
import type { Recording } from '../shop-day/recording.js';

export const ANY_MARKER = /zqx/i;
/** The marks of those who are erased, and of those who stay. A shorter one turns up by chance in digests and ciphertext. */
export const [GONE, KEPT] = ['zqxgjvw', 'zqxkjvw'];

/** Written down from the platforms' payloads, apart from the lists that the product masks by. */
const PERSONAL =
  /e-?mail$|(first|last|middle)_?name|^(street|address_?\d|additionalAddressLine\d|city|zip|zipcode|postcode|company|department)$|phone|vat_?id|^(customer_?note|customerComment|comment|username|remote_?ip|remoteAddress|customer_ip_address|dob|birthday)$/i;

export function seeded(seed: number) {
  const below = (end: number) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * end);
  const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)];
  const word = () => Array.from({ length: 3 + below(6) }, () => pick([...'abcdefghijklmnoprstuvw'])).join('');
  return { below, pick, word };
}
export type Random = ReturnType<typeof seeded>;

/** Puts markers into every personal field. One value always becomes the same marker, so the shop's links stay. */
export function planter({ word }: Random) {
  const markers = new Map<string, string>();
  const emails = new Set<string>();
  function markerFor(value: string): string {
    if (!markers.has(value))
      markers.set(value, value.includes('@') ? `${GONE}${word()}@example.com` : `Z${GONE.slice(1)}ü${word()}`);
    if (value.includes('@')) emails.add(markers.get(value));
    return markers.get(value);
  }
  // Text is changed in place, since parsing would round a shop's numbers.
  const plant = (json: string): string =>
    json.replace(/"([\w-]+)":\s*(\[?\s*)"((?:[^"\\]|\\.)+)"/g, (member, name, opening, value) =>
      PERSONAL.test(name) ? `"${name}":${opening}"${markerFor(value)}"` : member,
    );
  const inRecording = (recording: Recording): Recording =>
    JSON.parse(JSON.stringify(recording), (name, value) =>
      name === 'body' && typeof value === 'string' ? plant(value) : value,
    );
  return { plant, inRecording, emails };
}

/** A publisher's own fields, under names that nobody has foreseen, or under harmless names in unforeseen places. */
export function ownFields(random: Random, mark: string, depth = 0): object {
  const { below, pick, word } = random;
  const marker = () => pick([`${mark}${word()}`, `${mark}${below(1e6)}`, `Z${mark.slice(1)}ß ${word()} ${below(99)}`]);
  const value = () =>
    pick([marker, () => [marker()], ...(depth < 2 ? [() => ownFields(random, mark, depth + 1)] : [])])();
  const names = depth > 0 ? [word, () => pick(['id', 'name', 'number', 'status', 'sku', 'total'])] : [word];
  return Object.fromEntries([
    ...Array.from({ length: 2 + below(3) }, () => [pick(names)(), value()]),
    [`${mark}${word()}@example.net`, true],
  ]);
}

const escaped = (text: string) =>
  text.replace(/[^ -~]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The ways in which a receiver repeats what it was sent. */
export const ECHOES: ((body: string) => string)[] = [
  (body) => body,
  (body) => escaped(JSON.stringify({ error: body })),
  (body) => `<p>${encodeURIComponent(body)}</p>`,
  (body) => body.slice(0, body.search(ANY_MARKER) + GONE.length + 1),
  (body) =>
    `Unknown customer ${body
      .match(/zqx[^"@]*/gi)
      ?.join(' ')
      .toUpperCase()}`,
];
