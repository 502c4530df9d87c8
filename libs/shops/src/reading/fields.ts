import { elementsAt, membersAt, parseTime, TIME_HINT, valueAt, type Span } from '#contracts';
import { MessageFault } from '../faults.js';
import { money, ZERO } from './money.js';

const DECIMAL = /^[+-]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})(e[+-]?\d{1,2})?$/i;
const USUAL_TIME = /^([12]\d{3}-\d\d-(\d\d))[T ](\d\d:\d\d:\d\d(?:\.\d+)?)(Z|[+-]\d\d:\d\d)?$/;
/** A whole second in UTC, on a day that every month has. It needs only another spelling. */
const PLAIN_TIME =
  /^[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:Z|\+00:00)?$/;
const ID_LENGTH = 255;
/** What can be neither stored nor put into a URL, and a number that has lost its last digits to a float. */
const NO_ID = /[\0\p{Surrogate}]|^\.+$|^\d\.\d+e\+?\d+$/iu;
const FLAGS: Record<string, boolean> = { true: true, 1: true, yes: true, false: false, 0: false, no: false };

/** False where a member is left out altogether, as by a webhook's filter of fields. A null one is carried. */
export const carries = (from: Fields, key: string): boolean => from.at(key).value !== undefined;

type Place = { text: string; name: string } | { parent: Fields; key: string };

/**
 * A place in a shop's JSON. What is absent, null or empty reads as null; what is there but of the wrong sort
 * is a {@link MessageFault} that names its path. Numbers and their text are read alike, as PHP sends both.
 */
export class Fields {
  private children: Map<string, Span> | undefined;

  constructor(
    readonly value: unknown,
    private readonly place: Place,
  ) {}

  /** False also for `[]`, which is how PHP writes an empty object. */
  get present(): boolean {
    const { value } = this;
    return value !== undefined && value !== null && !(Array.isArray(value) && value.length === 0);
  }

  /** The value exactly as it was written. */
  get json(): string {
    const { start, end } = this.span;
    return this.document.slice(start, end);
  }

  has(key: string): boolean {
    return this.at(key).present;
  }

  at(key: string): Fields {
    return new Fields(this.member(key), { parent: this, key });
  }

  /** The elements of an array. PHP writes one with gaps as an object. */
  list(key?: string): Fields[] {
    if (key !== undefined) return this.member(key) === undefined ? [] : this.at(key).list();
    const { value } = this;
    if (value === undefined || value === null) return [];
    if (typeof value !== 'object') throw this.fault(undefined, 'must be an array');
    if (Array.isArray(value)) return value.map((one, index) => new Fields(one, { parent: this, key: String(index) }));
    return Object.keys(value).map((index) => this.at(index));
  }

  text(key: string): string | null {
    const value = this.member(key);
    if (typeof value === 'string') return value.trim() || null;
    if (typeof value === 'number') return String(value);
    if (value === undefined || value === null || value === false) return null;
    throw this.fault(key, 'must be text');
  }

  /** Text in lower case, for a status or a type. */
  word(key: string): string | null {
    return this.text(key)?.toLowerCase() ?? null;
  }

  /** Shops write 0 for "none". */
  optionalId(key: string): string | null {
    const value = this.member(key);
    if (value === undefined || value === null || value === 0) return null;
    // A BigInt is written out several times as fast as a double.
    if (Number.isSafeInteger(value)) return String(BigInt(value as number));
    const id = this.text(key)?.replace(/^(\d+)\.0+$/, '$1') ?? null;
    if (id !== null && (id.length > ID_LENGTH || NO_ID.test(id))) throw this.fault(key, 'must be an id');
    return id === '0' ? null : id;
  }

  id(key = 'id'): string {
    return this.optionalId(key) ?? this.missing(key);
  }

  number(key: string): number | null {
    const value = this.member(key);
    if (typeof value === 'number' && Number.isFinite(value)) return value;
    const text = this.decimal(key);
    return text === null ? null : Number(text);
  }

  optionalMoney(key: string): string | null {
    const text = this.decimal(key);
    return text === null ? null : money(text);
  }

  /** Zero where it is absent. */
  money(key: string): string {
    return this.optionalMoney(key) ?? ZERO;
  }

  requiredMoney(key: string): string {
    return this.optionalMoney(key) ?? this.missing(key);
  }

  currency(key: string): string | null {
    const code = this.text(key)?.toUpperCase() ?? null;
    if (code !== null && !/^[A-Z]{3}$/.test(code)) throw this.fault(key, 'must be a currency code such as "EUR"');
    return code;
  }

  flag(key: string): boolean | null {
    const value = this.member(key);
    if (typeof value === 'boolean') return value;
    const word = this.word(key);
    if (word !== null && !Object.hasOwn(FLAGS, word)) throw this.fault(key, 'must be true or false');
    return word === null ? null : FLAGS[word]!;
  }

  /** In UTC, which is also what a time without a zone is taken to be. */
  time(key: string): string | null {
    const text = this.text(key);
    if (text === null || text.startsWith('0000-00-00')) return null;
    if (PLAIN_TIME.test(text)) return `${text.slice(0, 10)}T${text.slice(11, 19)}.000Z`;
    const [, date, day, clock, zone = 'Z'] = USUAL_TIME.exec(text) ?? [];
    // Date is much the quicker, but would roll 30 February over into March.
    const isReal = date && (Number(day) <= 28 || new Date(date).getUTCDate() === Number(day));
    const time = isReal ? new Date(`${date}T${clock}${zone}`) : parseTime(text);
    if (!time || Number.isNaN(time.getTime())) throw this.fault(key, TIME_HINT);
    return time.toISOString();
  }

  missing(key: string): never {
    throw this.fault(key, this.member(key) === undefined ? 'is missing' : 'must have a value');
  }

  private fault(key: string | undefined, problem: string): MessageFault {
    const { path, value } = key === undefined ? this : this.at(key);
    const found = value === undefined || typeof value === 'object' ? '' : `, not ${JSON.stringify(value).slice(0, 60)}`;
    return new MessageFault('invalid_field', `${path} ${problem}${found}`);
  }

  private decimal(key: string): string | null {
    const text = this.text(key);
    if (text !== null && !DECIMAL.test(text)) throw this.fault(key, 'must be a number such as 1234.50');
    return text;
  }

  private member(key: string): unknown {
    const { value } = this;
    if (value === undefined || value === null) return undefined;
    if (typeof value !== 'object') throw this.fault(undefined, 'must be an object');
    return (value as Record<string, unknown>)[key];
  }

  get path(): string {
    return 'parent' in this.place ? `${this.place.parent.path}.${this.place.key}` : this.place.name;
  }

  private get document(): string {
    return 'parent' in this.place ? this.place.parent.document : this.place.text;
  }

  private get span(): Span {
    if (!('parent' in this.place)) return valueAt(this.place.text);
    const { parent, key } = this.place;
    parent.children ??= new Map(
      Array.isArray(parent.value)
        ? elementsAt(this.document, parent.span.start).map((span, index) => [String(index), span])
        : membersAt(this.document, parent.span.start).map(({ name, value }) => [name, value]),
    );
    return parent.children.get(key) ?? parent.missing(key);
  }
}
