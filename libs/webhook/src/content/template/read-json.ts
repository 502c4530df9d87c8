// Reads an event's data, which is known to be JSON. JSON.parse would round its numbers and reorder its members.
import { spend } from '../budget.js';
import { Fields, numberFrom, type Data } from './values.js';

const [SPACE, QUOTE, COMMA, BACKSLASH] = [32, 34, 44, 92];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const STEPS_PER_VALUE = 0.5;
const STEPS_PER_OBJECT = 2;
/** Among this many members, a search is quicker than making a map. */
const FEW_MEMBERS = 16;

/** An object's names and values in turn. Of two members with one name the last counts, as in JSON.parse. */
type Entries = Data[];

class JsonObject extends Fields {
  private byName: Map<string, Data> | undefined;

  constructor(
    readonly json: string,
    private read?: Entries,
  ) {
    super();
  }

  get members(): ReadonlyMap<string, Data> {
    if (this.byName) return this.byName;
    const { entries } = this;
    this.byName = new Map();
    for (let at = 0; at < entries.length; at += 2) this.byName.set(entries[at] as string, entries[at + 1]);
    return this.byName;
  }

  get(name: string): Data {
    const { entries } = this;
    if (entries.length > 2 * FEW_MEMBERS) return this.members.get(name);
    for (let at = entries.length - 2; at >= 0; at -= 2) if (entries[at] === name) return entries[at + 1];
    return undefined;
  }

  private get entries(): Entries {
    this.read ??= (new Reader(this.json).value() as JsonObject).entries;
    return this.read;
  }
}

class Reader {
  private at = 0;
  /** The position of the next backslash, once it has been looked for. */
  private escapeAt = -1;

  constructor(private readonly text: string) {}

  value(): Data {
    spend(STEPS_PER_VALUE);
    const code = this.peek();
    if (code === QUOTE) return this.string();
    if (code === OPEN_OBJECT) return this.object();
    return code === OPEN_ARRAY ? this.array() : this.word();
  }

  /** The next character that is no white space. */
  private peek(): number {
    while (this.text.charCodeAt(this.at) <= SPACE) this.at++;
    return this.text.charCodeAt(this.at);
  }

  /** Steps to the next entry of a list, or past its end. */
  private hasEntry(closer: number): boolean {
    const code = this.peek();
    if (code === closer || code === COMMA) this.at++;
    return code !== closer;
  }

  private object(): Fields {
    spend(STEPS_PER_OBJECT);
    const start = this.at++;
    const entries: Entries = [];
    while (this.hasEntry(CLOSE_OBJECT)) {
      this.peek();
      const name = this.string();
      this.peek();
      this.at++;
      entries.push(name, this.value());
    }
    return new JsonObject(this.text.slice(start, this.at), entries);
  }

  private array(): Data[] {
    const elements: Data[] = [];
    for (this.at++; this.hasEntry(CLOSE_ARRAY);) elements.push(this.value());
    return elements;
  }

  private string(): string {
    const { text, at: start } = this;
    if (this.escapeAt < start) this.escapeAt = (text.indexOf('\\', start) + 1 || text.length + 1) - 1;
    let end = text.indexOf('"', start + 1);
    const isEscaped = this.escapeAt < end;
    if (isEscaped)
      for (end = this.escapeAt; end < text.length && text.charCodeAt(end) !== QUOTE;)
        end += text.charCodeAt(end) === BACKSLASH ? 2 : 1;
    this.at = end + 1;
    return isEscaped ? (JSON.parse(text.slice(start, end + 1)) as string) : text.slice(start + 1, end);
  }

  private word(): Data {
    const { text, at: start } = this;
    for (; this.at < text.length; this.at++) {
      const code = text.charCodeAt(this.at);
      if (code <= SPACE || code === COMMA || code === CLOSE_ARRAY || code === CLOSE_OBJECT) break;
    }
    const word = text.slice(start, this.at);
    return word === 'null' ? null : word === 'true' ? true : word === 'false' ? false : numberFrom(word);
  }
}

/** An object is read only once a template looks inside it. */
export const readJson = (text: string): Data =>
  text.startsWith('{') ? new JsonObject(text) : new Reader(text).value();
