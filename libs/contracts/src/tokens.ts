export type Token = 'object' | 'array' | 'close' | 'name' | 'string' | 'bare';

const [SPACE, QUOTE, COMMA, COLON, AT_SIGN, BACKSLASH] = [32, 34, 44, 58, 64, 92];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

const isGap = (code: number) => code <= SPACE || code === COMMA || code === COLON;
const isClose = (code: number) => code === CLOSE_OBJECT || code === CLOSE_ARRAY;
const endsBare = (code: number) =>
  isGap(code) || isClose(code) || code === QUOTE || code === OPEN_OBJECT || code === OPEN_ARRAY;

/** Steps through JSON text, which may be broken or cut short. It builds no string until one is asked for. */
export class Tokens {
  start = 0;
  end = 0;
  /** False where the token's value is sure to hold no `@`. */
  mayHaveAtSign = false;
  private isEscaped = false;
  /** Where the token's value ends, which for a whole string is before its quote. */
  private valueEnd = 0;

  constructor(private readonly text: string) {}

  next(): Token | undefined {
    const { text } = this;
    let at = this.end;
    while (at < text.length && isGap(text.charCodeAt(at))) at++;
    if (at >= text.length) return undefined;
    const code = text.charCodeAt(at);
    this.start = at;
    this.end = at + 1;
    this.mayHaveAtSign = false;
    this.isEscaped = false;
    if (code === QUOTE) return this.readString();
    if (code === OPEN_OBJECT) return 'object';
    if (code === OPEN_ARRAY) return 'array';
    if (isClose(code)) return 'close';
    for (; at < text.length; at++) {
      const inner = text.charCodeAt(at);
      if (endsBare(inner)) break;
      if (inner === AT_SIGN) this.mayHaveAtSign = true;
    }
    this.end = at;
    this.valueEnd = at;
    return 'bare';
  }

  /** A string's value. Anything else stays as it was written, so that a number keeps all its digits. */
  value(): string {
    const { text, start } = this;
    try {
      if (this.isEscaped) return JSON.parse(text.slice(start, this.end)) as string;
    } catch {
      // It was cut short or has a bad escape, and is taken as it was written.
    }
    return text.slice(text.charCodeAt(start) === QUOTE ? start + 1 : start, this.valueEnd);
  }

  private readString(): Token {
    const { text } = this;
    let at = this.end;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) break;
      if (code === AT_SIGN) this.mayHaveAtSign = true;
      else if (code === BACKSLASH) {
        this.mayHaveAtSign = true;
        this.isEscaped = true;
        at++;
      }
    }
    this.valueEnd = at;
    this.end = Math.min(++at, text.length);
    while (at < text.length && text.charCodeAt(at) <= SPACE) at++;
    return at < text.length && text.charCodeAt(at) === COLON ? 'name' : 'string';
  }
}
