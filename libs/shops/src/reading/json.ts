import { parse } from 'lossless-json';
import { MessageFault } from '../faults.js';
import { Fields } from './fields.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A double keeps any 15 digits; a number that may have more becomes a string. */
const LONG_NUMBER = /([:,[]\s*)(-?(?=[\d.]{16})(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?=\s*[,}\]])/g;
/** Spelled out, since V8 can then skip ahead through the text. */
const SIXTEEN_DIGITS = new RegExp('[\\d.]'.repeat(16));

/**
 * Like JSON.parse, but no number loses a digit. Quoting the long ones first is several times faster than a parser
 * in JavaScript. A quote that lands inside a string always breaks the syntax, so the quick way is never wrong.
 */
export function parseExactly(text: string): unknown {
  if (!SIXTEEN_DIGITS.test(text)) return JSON.parse(text);
  try {
    return JSON.parse(text.replace(LONG_NUMBER, '$1"$2"'));
  } catch {
    JSON.parse(text);
    return parse(text, null, {
      parseNumber: (digits) => (digits.length > 15 ? digits : Number(digits)),
      onDuplicateKey: ({ newValue }) => newValue,
    });
  }
}

/** Reads a JSON document. `name` stands for it in messages. */
export function readFields(json: Buffer | string, name: string): Fields {
  try {
    const text = typeof json === 'string' ? json : utf8.decode(json);
    return new Fields(parseExactly(text), { text, name });
  } catch (error) {
    throw new MessageFault('invalid_json', `The ${name} is not JSON in UTF-8: ${(error as Error).message}`);
  }
}
