import { isUtf8 } from 'node:buffer';
import { LIMITS } from '#contracts';
import { SetupError } from '../setup.js';
import { printable } from './output.js';

export interface WrittenEvent {
  /** Exactly as it stands in the input. */
  text: string;
  line: number;
}

const BOM = '\xef\xbb\xbf';
const BETWEEN_EVENTS = ` \t\r\n,${BOM}`;

const faultAt = (line: number, message: string) => new SetupError(printable(`Line ${line}: ${message}`));

/**
 * Cuts a stream of UTF-8 into its JSON objects, whether they stand in arrays, one to a line, or indented.
 * It reads bytes as Latin-1, in which JSON's punctuation is the same, so a chunk may end inside a character.
 */
export class EventSplitter {
  private line = 1;
  private arrayLine: number | undefined;
  private startLine = 0;
  private pending = '';
  private depth = 0;
  private inString = false;
  private escaped = false;

  /** The events that this chunk completes. */
  push(chunk: Buffer): WrittenEvent[] {
    const text = chunk.toString('latin1');
    const events = [];
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const char = text[at]!;
      if (this.depth === 0) {
        start = at;
        this.readBetween(char);
      } else if (this.readInside(char)) events.push(this.take(text.slice(start, at + 1)));
      if (char === '\n') this.line++;
    }
    if (this.depth > 0) this.keep(text.slice(start));
    return events;
  }

  end(): void {
    if (this.depth > 0) throw faultAt(this.startLine, 'the event that starts here is never closed');
    if (this.arrayLine) throw faultAt(this.arrayLine, 'the array that starts here is never closed');
  }

  private readBetween(char: string): void {
    if (char === '{') {
      this.depth = 1;
      this.startLine = this.line;
    } else if (char === '[' && !this.arrayLine) this.arrayLine = this.line;
    else if (char === ']' && this.arrayLine) this.arrayLine = undefined;
    else if (!BETWEEN_EVENTS.includes(char)) throw faultAt(this.line, 'an event must be a JSON object');
  }

  /** Says whether the character ends the event. */
  private readInside(char: string): boolean {
    if (this.escaped) this.escaped = false;
    else if (char === '"') this.inString = !this.inString;
    else if (this.inString && char === '\n') throw faultAt(this.line, 'a string is not closed');
    else if (this.inString) this.escaped = char === '\\';
    else if (char === '{') this.depth++;
    else if (char === '}') this.depth--;
    return this.depth === 0;
  }

  private keep(part: string): void {
    this.pending += part;
    if (this.pending.length > LIMITS.eventBytes)
      throw faultAt(this.startLine, `the event that starts here does not end within ${LIMITS.eventBytes} bytes`);
  }

  private take(rest: string): WrittenEvent {
    this.keep(rest);
    const bytes = Buffer.from(this.pending, 'latin1');
    this.pending = '';
    if (!isUtf8(bytes)) throw faultAt(this.startLine, 'the event is not in UTF-8');
    const text = bytes.toString();
    try {
      JSON.parse(text);
    } catch (error) {
      const reason = (error as Error).message.replace(/( in JSON)? at position .*/, '');
      const position = Number(/at position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
      throw faultAt(this.startLine + text.slice(0, position).split('\n').length - 1, `not JSON: ${reason}`);
    }
    return { text, line: this.startLine };
  }
}
