import { isInteger, parse, stringify } from 'lossless-json';

/** The least count of digits that a number may not hold exactly. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

function parseNumber(text: string): number | bigint {
  const value = Number(text);
  return isInteger(text) && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

/** `JSON.parse`, but an integer that a number would round, such as a shop's 64-bit id, becomes a bigint. */
export const parseJson = (text: string): unknown =>
  LONG_NUMBER.test(text)
    ? parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue })
    : JSON.parse(text);

/** `JSON.stringify`, but it writes a bigint with all its digits. */
export const stringifyJson = (value: unknown, indent?: number): string => stringify(value, null, indent) ?? 'null';
