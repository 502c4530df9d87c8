// Mostly liquidjs's own filters, each paid for before it runs, and given nothing but text and numbers.
import { decodeHTMLStrict } from 'entities';
import { defaultOptions, filters } from 'liquidjs';
import { spend } from '../budget.js';
import { searchSteps } from '../costs.js';
import { encodeForForm } from './formats/form.js';
import { checkSize } from './formats/writer.js';
import { integerOf, isNumber } from './numbers.js';
import { Encoded, isNil, isTruthy, textOf, type Data, type Value } from './values.js';

const CALL_STEPS = 2;
const HASH_STEPS = 50;
/** A pattern's replacement may run for every character. */
const STEPS_PER_CHARACTER = 0.5;
const DATE_STEPS = 40;
/** A named time zone, and each of the locale's own formats, may have to build a formatter. */
const FORMATTER_STEPS = 2000;

/** All that these filters ask of liquidjs's context. They report the size of a result before they make it. */
const host = {
  context: {
    memoryLimit: { use: (characters: number) => spend(characters > 0 ? characters / 16 : 0) },
    opts: { ...defaultOptions, locale: 'en-US', timezoneOffset: 0 },
  },
};

function call(name: string, ...args: (string | number | undefined)[]): string {
  return (filters[name] as (...args: unknown[]) => string).apply(host, args);
}

function paidText(value: Data, stepsPerCharacter = STEPS_PER_CHARACTER): string {
  const text = textOf(value);
  spend(CALL_STEPS + text.length * stepsPerCharacter);
  return text;
}

type Filter = (value: Data, ...args: Data[]) => Value;

const each = (names: string, filter: (name: string) => Filter): Record<string, Filter> =>
  Object.fromEntries(names.split(' ').map((name) => [name, filter(name)]));

const SIMPLE =
  'capitalize downcase upcase strip lstrip rstrip strip_html strip_newlines squish newline_to_br url_decode base64_decode base64_encode slugify';

const simple =
  (name: string): Filter =>
  (value, ...args) =>
    call(name, paidText(value), ...args.map((arg) => (isTruthy(arg) ? paidText(arg) : undefined)));

const searching =
  (name: string): Filter =>
  (value, wanted, replacement) => {
    const [text, pattern] = [paidText(value), paidText(wanted)];
    spend(searchSteps(text, pattern));
    return call(name, text, pattern, textOf(replacement));
  };

const truncating =
  (name: string): Filter =>
  (value, length, ending) =>
    call(
      name,
      paidText(value),
      isNil(length) ? undefined : integerOf(length),
      isNil(ending) ? undefined : paidText(ending),
    );

const hashing =
  (name: string): Filter =>
  (value, key) => {
    spend(HASH_STEPS);
    return call(name, textOf(value), textOf(key));
  };

/** Joining two texts copies neither, so whatever reads the result pays for it. */
function append(start: Data, end: Data): string {
  const text = textOf(start) + textOf(end);
  checkSize(text.length);
  return text;
}

function split(value: Data, separator: Data): Data {
  // The library's pattern for white space is quadratic in the length of a run of it.
  if (separator === ' ') return paidText(value).match(/[^ \t\n\v\f\r]+/g) ?? [];
  return searching('split')(value, separator);
}

const HAS_ZONE = /:\d\d(?:\.\d+)? ?(?:Z|[+-]\d)|\b(?:GMT|UTC?|[ECMP][SD]T)\b/i;

/** JavaScript would read a time that names no zone in that of the machine. */
function inUtc(text: string): string {
  if (!/\D/.test(text) || HAS_ZONE.test(text)) return text;
  return new Date(`${text.replace(/(?<=\d)T/, ' ')} UTC`).toJSON() ?? text;
}

function date(value: Data, format: Data, zone: Data): Data {
  if (isNil(value)) return value;
  const pattern = isNil(format) ? defaultOptions.dateFormat : paidText(format);
  const formatters = (pattern.match(/%[^a-zA-Z%]*[EO]?[cxX]/g)?.length ?? 0) + Number(typeof zone === 'string');
  spend(DATE_STEPS * pattern.split('%').length + FORMATTER_STEPS * formatters);
  const offset = isNil(zone) ? undefined : isNumber(zone) ? integerOf(zone) : paidText(zone);
  return call('date', isNumber(value) ? integerOf(value) : inUtc(paidText(value)), pattern, offset);
}

function escape(value: Data): Encoded {
  const text = paidText(value);
  return new Encoded(call('escape', text), 'xml', text);
}

function escapeOnce(value: Data): Encoded {
  const text = paidText(value, 1);
  return new Encoded(call('escape_once', text), 'xml', decodeHTMLStrict(text));
}

export const TEXT_FILTERS: Record<string, Filter> = {
  ...each(SIMPLE, simple),
  ...each('remove remove_first remove_last replace replace_first replace_last', searching),
  ...each('truncate truncatewords', truncating),
  ...each('sha256 hmac_sha256', hashing),
  ...each('handle handleize', () => simple('slugify')),
  append,
  prepend: (value, start) => append(start, value),
  split,
  date,
  escape,
  xml_escape: escape,
  escape_once: escapeOnce,
  url_encode: (value) => new Encoded(encodeForForm(textOf(value)), 'form'),
};
