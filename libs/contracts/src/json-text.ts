// Finds values in JSON text without parsing them, so that they can be passed on exactly as they were written.
// Every function here expects text that JSON.parse has accepted.

export interface Span {
  start: number;
  end: number;
  /** Levels of arrays and objects inside it; 0 for a scalar. */
  depth: number;
}

const QUOTE = 34;
const COMMA = 44;
const BACKSLASH = 92;
const opens = (code: number): boolean => code === 123 || code === 91;
const closes = (code: number): boolean => code === 125 || code === 93;

function skipSpace(text: string, at: number): number {
  while (text.charCodeAt(at) <= 32) at++;
  return at;
}

function endOfString(text: string, at: number): number {
  for (let code; (code = text.charCodeAt(++at)) !== QUOTE;) if (code === BACKSLASH) at++;
  return at + 1;
}

/** The value that starts at `from`, or after the white space there. */
export function valueAt(text: string, from = 0): Span {
  const start = skipSpace(text, from);
  let at = start;
  let level = 0;
  let depth = 0;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (level === 0 && (code === COMMA || code <= 32 || closes(code))) break;
    else {
      if (opens(code)) depth = Math.max(depth, ++level);
      else if (closes(code)) level--;
      at++;
    }
  }
  return { start, end: at, depth };
}

/** Steps over the `{`, `[` or `,` at `from`, or after the white space there. Gives -1 where the list ends. */
function nextEntry(text: string, from: number): number {
  const mark = skipSpace(text, from);
  if (closes(text.charCodeAt(mark))) return -1;
  const at = skipSpace(text, mark + 1);
  return closes(text.charCodeAt(at)) ? -1 : at;
}

/** The members of the object at `from`, in the order of the text. */
export function membersAt(text: string, from = 0): { name: string; nameStart: number; value: Span }[] {
  const members = [];
  for (let at = nextEntry(text, from); at >= 0;) {
    const nameEnd = endOfString(text, at);
    const written = text.slice(at + 1, nameEnd - 1);
    const value = valueAt(text, skipSpace(text, nameEnd) + 1);
    members.push({
      name: written.includes('\\') ? (JSON.parse(`"${written}"`) as string) : written,
      nameStart: at,
      value,
    });
    at = nextEntry(text, value.end);
  }
  return members;
}

/** The elements of the array at `from`. */
export function elementsAt(text: string, from = 0): Span[] {
  const elements = [];
  for (let at = nextEntry(text, from); at >= 0;) {
    const value = valueAt(text, at);
    elements.push(value);
    at = nextEntry(text, value.end);
  }
  return elements;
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
