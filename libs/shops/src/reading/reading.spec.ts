import { Decimal } from 'decimal.js';
import fc from 'fast-check';
import { parseExactly, readFields } from './json.js';
import { minus, money, per, percent, sum, times } from './money.js';

const field = (json: string) => readFields(`{"x":${json}}`, 'body');

test('no digit of a number is lost, and no string is changed', () => {
  const lookalike = fc.constantFrom(':12345678901234567890,', '[12345678901234567890]', '\\', '"', ' ', 'a');
  const text = fc.array(lookalike).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.bigInt({ min: -(2n ** 70n), max: 2n ** 70n }), text, (id, note) => {
      const parsed = parseExactly(`{"note":${JSON.stringify(note)},"ids":[${id}, ${id}\n]}`);
      const { note: read, ids } = parsed as { note: string; ids: unknown[] };
      expect([read, ids.map(String)]).toEqual([note, [`${id}`, `${id}`]]);
    }),
  );
});

test.each(['{12345678901234567890:1}', '{"a":1,12345678901234567890}', '[012345678901234567890]', ''])(
  'quoting does not mend %j',
  (text) => expect(() => readFields(text, 'body')).toThrow('is not JSON'),
);

test('arithmetic on amounts is exact', () => {
  const amount = fc
    .tuple(fc.integer({ min: -1e12, max: 1e12 }), fc.constantFrom(1, 100, 100, 10_000))
    .map(([units, scale]) => money(Decimal.div(units, scale).toFixed()));
  fc.assert(
    fc.property(amount, amount, fc.integer({ min: 1, max: 1000 }), (a, b, count) => {
      expect(Decimal.add(a, b).equals(sum([a, null, b]))).toBe(true);
      expect(minus(sum([a, b]), b)).toBe(a);
      expect(per(times(a, count), count)).toBe(a);
    }),
    { numRuns: 2000 },
  );
  expect([percent('0.00'), percent('10.00'), percent('0.0725', 100)]).toEqual(['0', '10', '7.25']);
});

test.each([
  ['165', '165.00'],
  ['"19.9000"', '19.90'],
  ['" 197.505 "', '197.505'],
  ['0.30000000000000004', '0.30'],
  ['-0.0', '0.00'],
  ['1.5E2', '150.00'],
  ['12345678901234567.89', '12345678901234567.89'],
])('the amount %s reads %s', (json, expected) => expect(field(json).money('x')).toBe(expected));

test.each([
  ['"2026-03-31 23:30:00"', '2026-03-31T23:30:00.000Z'],
  ['"2026-03-31T23:30:00-05:00"', '2026-04-01T04:30:00.000Z'],
  ['"2026-02-28 23:59:59"', '2026-02-28T23:59:59.000Z'],
  ['"2026-01-01T00:00:00Z"', '2026-01-01T00:00:00.000Z'],
  ['"2026-12-28T20:00:00+00:00"', '2026-12-28T20:00:00.000Z'],
  ['"2026-12-28T20:00:00+00:30"', '2026-12-28T19:30:00.000Z'],
  ['"2026-12-28T20:00:00.25Z"', '2026-12-28T20:00:00.250Z'],
  ['"2026-02-28T24:00:00Z"', '2026-03-01T00:00:00.000Z'],
  ['"2028-02-29 10:00:00"', '2028-02-29T10:00:00.000Z'],
  ['1774999800', '2026-03-31T23:30:00.000Z'],
  ['"0000-00-00 00:00:00"', null],
])('the time %s reads %s', (json, expected) => expect(field(json).time('x')).toBe(expected));

test('an id reads the same with a decimal point', () =>
  expect(field('9007199254740993.0').id('x')).toBe('9007199254740993'));

test.each([
  ['money', '"1.234,50"'],
  ['money', '"N/A"'],
  ['time', '"2026-02-30 10:00:00"'],
  ['time', '"2026-02-29 10:00:00"'],
  ['time', '"2026-00-10 10:00:00"'],
  ['time', '"2026-13-10 10:00:00"'],
  ['time', '"2026-01-00 10:00:00"'],
  ['time', '"2026-01-10 24:00:01"'],
  ['time', '"2026-01-10 10:60:00"'],
  ['time', '"2026-01-10 10:00:60"'],
  ['time', '"01/02/2026"'],
  ['id', '8.209829119461545e+17'],
  ['id', '".."'],
] as const)('%s refuses %s by its path', (sort, json) => expect(() => field(json)[sort]('x')).toThrow(/^body\.x must/));
