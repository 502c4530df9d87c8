// Finds email addresses in text, however it is encoded.

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** The whole address only: `brien@example.com` is neither `o'brien@example.com` nor `brien@example.com.au`. */
const NO_LONGER_NAME = "(?<![\\p{L}\\p{M}\\p{N}._%+-]|[\\p{L}\\p{M}\\p{N}]['’`!#$*^~])";
const NO_LONGER_HOST = '(?!\\.?[\\p{L}\\p{M}\\p{N}-])';

const ESCAPE = /\\{1,4}u([0-9a-f]{4})|\\{1,4}([nrt/])|&#(\d{1,5});|&#x([0-9a-f]{1,4});|(&apos;)|(?:%[0-9a-f]{2})+/gi;

/** Text without the escapes of JSON, HTML and URLs. */
export const unescaped = (text: string): string =>
  text
    .replace(ESCAPE, (escape, json?: string, letter?: string, decimal?: string, hex?: string, apostrophe?: string) => {
      if (letter) return letter === '/' ? letter : ' ';
      if (apostrophe) return "'";
      if (escape.startsWith('%')) return Buffer.from(escape.replaceAll('%', ''), 'hex').toString();
      return String.fromCharCode(decimal ? Number(decimal) : parseInt((json ?? hex)!, 16));
    })
    .normalize();

const NAME_PART = '[\\p{L}\\p{M}\\p{N}._%+-]';
const HOST_PART = '[\\p{L}\\p{M}\\p{N}-]';
const ADDRESS = new RegExp(
  `(?<!${NAME_PART})${NAME_PART}{1,64}(?:['’]${NAME_PART}{1,64}){0,3}@${HOST_PART}+(?:\\.${HOST_PART}+)*`,
  'gu',
);
const ADDRESS_CORE = new RegExp(`(?<!${NAME_PART})${NAME_PART}*@${HOST_PART}*`, 'gu');

/** The pattern is slow, so it is given only the text between the quotes around an `@`. */
export function addressesIn(text: string): string[] {
  const plain = unescaped(text);
  const addresses: string[] = [];
  for (let at = plain.indexOf('@'); at >= 0; at = plain.indexOf('@', at)) {
    const [start, quote] = [plain.lastIndexOf('"', at) + 1, plain.indexOf('"', at)];
    at = quote < 0 ? plain.length : quote;
    for (const address of plain.slice(start, at).match(ADDRESS) ?? []) addresses.push(address);
  }
  return addresses;
}

/** What stands around each `@`, up to the first dot of the host. Wherever an address is mentioned, its own is among them. */
export const addressCoresIn = (text: string): string[] => unescaped(text).match(ADDRESS_CORE) ?? [];

/** Looks for some email addresses in text. */
export class AddressMatcher {
  private readonly pattern: RegExp | undefined;

  constructor(emails: readonly string[]) {
    if (emails.length > 0)
      this.pattern = new RegExp(`${NO_LONGER_NAME}(${emails.map(escapeRegExp).join('|')})${NO_LONGER_HOST}`, 'iu');
  }

  areIn(text: string): boolean {
    if (!this.pattern) return false;
    const plain = unescaped(text);
    return plain.includes('@') && this.pattern.test(plain);
  }
}
