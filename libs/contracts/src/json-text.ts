// Finds values in JSON text without parsing them, so that they can be passed on exactly as they were written.
// It accepts just what JSON.parse accepts, at a fraction of the cost, and throws a SyntaxError at anything else.

export interface Span {
  start: number;
  end: number;
  /** Levels of arrays and objects inside it; 0 for a scalar. */
  depth: number;
}

export interface Member {
  name: string;
  nameStart: number;
  value: Span;
}

const [QUOTE, COMMA, COLON, BACKSLASH] = [34, 44, 58, 92];
const [OPEN_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 123, 125];
/** A closing bracket's code is its opening one's plus this. */
const TO_CLOSER = 2;

const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
/** A pattern is slower than a loop to start, and faster over a long string. */
const SHORT_STRING = 48;
const UNESCAPED = /[ !#-[\]-\uffff]+/y;
const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const PLAIN_STRING = /"[ !#-[\]-\uffff]*"/.source;
const PLAIN_MEMBER = `${PLAIN_STRING}:(?:${PLAIN_STRING}|${LITERAL.source})`;
/** An object of scalars, with no white space or escape. Most bytes of an order lie in such, and this is thrice as fast. */
const FLAT_OBJECT = new RegExp(`\\{${PLAIN_MEMBER}(?:,${PLAIN_MEMBER}){0,99}\\}`, 'y');

function fail(at: number): never {
  throw new SyntaxError(`not JSON at position ${at}`);
}

function past(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : fail(at);
}

function skipSpace(text: string, at: number): number {
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code > 32 || (code !== 32 && code !== 10 && code !== 13 && code !== 9)) break;
    at++;
  }
  return at;
}

function pastString(text: string, at: number): number {
  if (text.charCodeAt(at++) !== QUOTE) fail(at - 1);
  const longAt = at + SHORT_STRING;
  for (let code = text.charCodeAt(at); code !== QUOTE; code = text.charCodeAt(at)) {
    if (code === BACKSLASH) at = past(ESCAPE, text, at);
    else if (at >= longAt) at = past(UNESCAPED, text, at);
    else at = code >= 32 ? at + 1 : fail(at);
  }
  return at + 1;
}

/** Steps over a mark and the white space around it. */
function pastMark(mark: number, text: string, from: number): number {
  const at = skipSpace(text, from);
  return text.charCodeAt(at) === mark ? skipSpace(text, at + 1) : fail(at);
}

/** The value that starts at `from`, or after the white space there. */
export function valueAt(text: string, from = 0): Span {
  const start = skipSpace(text, from);
  const closers: number[] = [];
  for (let at = start, depth = 0; ;) {
    const code = text.charCodeAt(at);
    FLAT_OBJECT.lastIndex = at;
    const isFlat = code === OPEN_OBJECT && FLAT_OBJECT.test(text);
    const opens = !isFlat && (code === OPEN_OBJECT || code === OPEN_ARRAY);
    if (opens || isFlat) depth = Math.max(depth, closers.length + 1);
    if (opens) closers.push(code + TO_CLOSER);
    if (isFlat) at = FLAT_OBJECT.lastIndex;
    else at = opens ? at + 1 : code === QUOTE ? pastString(text, at) : past(LITERAL, text, at);

    let isFirst = opens;
    while (closers.length > 0) {
      at = skipSpace(text, at);
      if (text.charCodeAt(at) !== closers[closers.length - 1]) break;
      closers.pop();
      isFirst = false;
      at++;
    }
    if (closers.length === 0) return { start, end: at, depth };
    if (!isFirst) at = pastMark(COMMA, text, at);
    if (closers[closers.length - 1] === CLOSE_OBJECT) at = pastMark(COLON, text, pastString(text, at));
  }
}

/** Calls `entry` with the start of each entry of a list, for its end. Gives the end of the list. */
function walk(opener: number, text: string, from: number, entry: (at: number) => number): number {
  let at = pastMark(opener, text, from);
  for (let isFirst = true; text.charCodeAt(at) !== opener + TO_CLOSER; isFirst = false)
    at = skipSpace(text, entry(isFirst ? at : pastMark(COMMA, text, at)));
  return at + 1;
}

/** The value of a string. */
export function stringAt(text: string, start: number, end = pastString(text, start)): string {
  const written = text.slice(start + 1, end - 1);
  return written.includes('\\') ? (JSON.parse(`"${written}"`) as string) : written;
}

/** The members of the object at `from`, in the order of the text. Without `from`, the object must be the whole text. */
export function membersAt(text: string, from?: number): Member[] {
  const members: Member[] = [];
  const end = walk(OPEN_OBJECT, text, from ?? 0, (nameStart) => {
    const nameEnd = pastString(text, nameStart);
    const value = valueAt(text, pastMark(COLON, text, nameEnd));
    members.push({ name: stringAt(text, nameStart, nameEnd), nameStart, value });
    return value.end;
  });
  return from !== undefined || skipSpace(text, end) === text.length ? members : fail(end);
}

/** The elements of the array at `from`. Without `from`, the array must be the whole text. Those past `most` are only checked. */
export function elementsAt(text: string, from?: number, most = Infinity): Span[] {
  const elements: Span[] = [];
  const end = walk(OPEN_ARRAY, text, from ?? 0, (at) => {
    const element = valueAt(text, at);
    if (elements.length < most) elements.push(element);
    return element.end;
  });
  return from !== undefined || skipSpace(text, end) === text.length ? elements : fail(end);
}

/** The value at a path of member names. Of two members with one name the last counts, as in JSON.parse. */
export function spanOf(text: string, path: readonly string[], from = 0): Span | undefined {
  let span: Span | undefined;
  for (const step of path) {
    const start = span?.start ?? skipSpace(text, from);
    if (text[start] !== '{') return undefined;
    span = membersAt(text, start).findLast(({ name }) => name === step)?.value;
    if (!span) return undefined;
  }
  return span;
}
