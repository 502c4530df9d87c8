// What a template computes with. Nothing here is a plain object, so no name can reach a prototype.
import { spend } from '../budget.js';

const CHARACTERS_PER_STEP = 16;

export const spendOnText = (text: string): void => spend(text.length / CHARACTERS_PER_STEP);

/** V8 hashes a longer text by its length alone, so a set or map compares it with all others of that length. */
const HASHED_LENGTH = 16_383;

export const spendOnLookUp = ({ length }: string, entries: number): void =>
  spend(2 + (length / CHARACTERS_PER_STEP) * (length > HASHED_LENGTH ? 1 + entries : 1));

/** A number as it was written, where a double would change it: `19.90`, or a 64-bit id. */
export class Exact {
  constructor(readonly text: string) {}
}

export abstract class Fields {
  abstract readonly json: string;
  abstract readonly members: ReadonlyMap<string, Data>;
  abstract get(name: string): Data;
}

/** A `number` is always a safe integer. */
export type Data = undefined | null | boolean | number | string | Exact | Fields | Data[];

/** Text that a filter has escaped already, so that output in the same language does not escape it again. */
export class Encoded {
  constructor(
    readonly text: string,
    readonly language: 'json' | 'xml' | 'form' | 'raw',
    /** The text before it was escaped. */
    readonly source = text,
  ) {}
}

/** The result of `capture`. It keeps the author's text apart from the values, which are escaped where it is output. */
export class Captured {
  readonly parts: (string | { value: Value })[] = [];
  text = '';
}

export type Value = Data | Encoded | Captured;

export const dataOf = (value: Value): Data =>
  value instanceof Encoded || value instanceof Captured ? value.text : value;

export const isNil = (value: Value): value is null | undefined => value === null || value === undefined;

export const isTruthy = (value: Value): boolean => value !== false && !isNil(value);

const SAFE_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/;

export const numberFrom = (text: string): number | Exact => (SAFE_INTEGER.test(text) ? Number(text) : new Exact(text));

function joinTexts(list: Data[], write: (item: Data) => string, separator: string): string {
  spend(list.length * (1 + separator.length / CHARACTERS_PER_STEP));
  const texts = list.map((item) => {
    const text = write(item);
    spendOnText(text);
    return text;
  });
  return texts.join(separator);
}

/** The items of an inner list count as items of the outer one. */
export const joinList = (list: Data[], separator: string): string => joinTexts(flattened(list), textOf, separator);

export function flattened(list: Data[]): Data[] {
  spend(list.length / 4);
  if (!list.some(Array.isArray)) return list;
  spend(2 * list.length);
  const items = list.map((item) => (Array.isArray(item) ? flattened(item) : [item]));
  for (const { length } of items) spend(length);
  return items.flat();
}

/** `String` keeps its results in a cache. That suits a count, but an id would only stay there to burden the collector. */
const digitsOf = (integer: number): string => (integer < 10_000 ? String(integer) : integer.toFixed());

export function textOf(value: Value): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return digitsOf(value);
  if (isNil(value)) return '';
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return joinList(value, '');
  return value instanceof Fields ? value.json : value.text;
}

export const NEEDS_JSON_ESCAPE = /[^ !#-[\]-\ud7ff]/;

export function jsonOf(value: Data): string {
  if (isNil(value)) return 'null';
  if (Array.isArray(value)) return `[${joinTexts(value, jsonOf, ',')}]`;
  if (typeof value !== 'string') return textOf(value);
  spend(value.length / 8);
  return NEEDS_JSON_ESCAPE.test(value) ? JSON.stringify(value) : `"${value}"`;
}

/** What a filter for lists works on: a single value counts as a list of one. */
export const listOf = (value: Data): Data[] => (Array.isArray(value) ? value : isNil(value) ? [] : [value]);

export function sizeOf(value: Data): number | undefined {
  if (Array.isArray(value)) return value.length;
  if (value instanceof Fields) return value.members.size;
  if (typeof value !== 'string') return undefined;
  spend(value.length / 4);
  return [...value].length;
}

export function memberOf(value: Data, key: string | number): Data {
  if (value instanceof Fields) {
    const member = value.get(String(key));
    return member === undefined && key === 'size' ? sizeOf(value) : member;
  }
  if (key === 'size') return sizeOf(value);
  if (!Array.isArray(value)) return undefined;
  if (typeof key === 'number' || SAFE_INTEGER.test(key)) return value.at(Number(key));
  return key === 'first' ? value[0] : key === 'last' ? value.at(-1) : undefined;
}
