// Postgres stores neither NUL nor half of a surrogate pair. Text from a shop or a receiver may have both.

const UNSTORABLE = /[\0\p{Surrogate}]/gu;
/** The same characters as `JSON.stringify` writes them. An escaped backslash is matched so that it is passed over. */
const UNSTORABLE_ESCAPE = /(\\\\)|\\u(?:0000|d[89a-f]..)/g;
const REPLACEMENT = '\uFFFD';

export const isStorable = (text: string): boolean => text.search(UNSTORABLE) < 0;

/** Replaces what Postgres cannot store. Shorten a text before this and not after, as a cut can split a pair. */
export const storableText = (text: string): string => text.replace(UNSTORABLE, REPLACEMENT);

/** The JSON of a value, with {@link storableText} applied to every string in it. */
export function storableJson(value: object): string {
  const json = JSON.stringify(value);
  return json.includes('\\u')
    ? json.replace(UNSTORABLE_ESCAPE, (_, backslash?: string) => backslash ?? REPLACEMENT)
    : json;
}
