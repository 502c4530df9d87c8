import { valueAt } from '#contracts';
import { spend } from '../../budget.js';
import { Encoded, jsonOf, NEEDS_JSON_ESCAPE, textOf, type Data } from '../values.js';
import { asLines, malformed, Writer, type Format } from './writer.js';

const [QUOTE, BACKSLASH] = [34, 92];
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/g;

class JsonWriter extends Writer {
  private place: 'outside' | 'string' | 'escape' = 'outside';

  text(text: string): void {
    this.add(text);
    let { place } = this;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (place === 'escape') place = 'string';
      else if (code === QUOTE) place = place === 'string' ? 'outside' : 'string';
      else if (code === BACKSLASH && place === 'string') place = 'escape';
    }
    this.place = place;
  }

  override finish(): string {
    const end = this.endOfValue(0);
    if (this.result.slice(end).search(/[^ \t\r\n]/) >= 0)
      throw malformed(`not JSON at position ${end}: more follows its end`, this.result);
    return this.result;
  }

  protected escape(value: Data | Encoded): void {
    if (this.place === 'escape') throw new Error('a value cannot follow a backslash');
    if (this.place === 'string') {
      const text = textOf(value);
      return this.add(NEEDS_JSON_ESCAPE.test(text) ? jsonOf(text).slice(1, -1) : text);
    }
    if (value instanceof Encoded) return this.add(value.language === 'json' ? value.text : jsonOf(value.text));
    // Text stays text even if it is all digits, or a postal code would change its type from one order to the next.
    this.add(jsonOf(value));
  }

  protected override isQuoting(): boolean {
    return this.place !== 'outside';
  }

  protected override unescape(text: string): string {
    spend(text.length);
    return text.replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);
  }

  protected endOfValue(from: number): number {
    try {
      return valueAt(this.result, from).end;
    } catch (error) {
      throw malformed((error as Error).message, this.result);
    }
  }
}

/** Any number of values, each on a line of its own. In JSON, a line break can only be white space. */
class JsonLinesWriter extends JsonWriter {
  override finish(): string {
    const length = this.result.trimEnd().length;
    let lines = '';
    for (let at = 0; at < length;) {
      spend(5);
      const start = at;
      at = this.endOfValue(start);
      const value = this.result.slice(start, at);
      lines += `${value.trimStart().replace(/[\r\n][ \t\r\n]*/g, '')}\n`;
    }
    return lines;
  }
}

export const JSON_FORMAT: Format = {
  writer: () => new JsonWriter(),
  join: (results) => `{"events":[${results.join()}]}`,
};

export const JSON_LINES_FORMAT: Format = { writer: () => new JsonLinesWriter(), join: asLines };
