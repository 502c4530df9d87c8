import fc from 'fast-check';
import { elementsAt, membersAt, spanOf, valueAt } from './json-text.js';

const cut = (text, { start, end }) => text.slice(start, end);
const indent = fc.constantFrom('', ' ', '\t');

test('members and elements are found exactly where they were written', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue()), indent, (object, space) => {
      const expected = JSON.parse(JSON.stringify(object));
      const text = JSON.stringify(object, null, space);
      expect(membersAt(text).map(({ name, value }) => [name, JSON.parse(cut(text, value))])).toEqual(
        Object.entries(expected),
      );
      const list = ` ${JSON.stringify(Object.values(object), null, space)}\r\n`;
      expect(elementsAt(list).map((span) => JSON.parse(cut(list, span)))).toEqual(Object.values(expected));
    }),
    { seed: 1 },
  );
});

test('a path leads to the text of a number, and the last of two names counts', () => {
  const text = '{"a":{"id":1},"\\u0061" : {"x":"}\\\\", "id":820982911946154508}}';
  expect(cut(text, spanOf(text, ['a', 'id']))).toBe('820982911946154508');
  expect(spanOf(text, ['a', 'id', 'deeper'])).toBeUndefined();
});

test('depth counts arrays and objects, not brackets in strings', () => {
  expect(valueAt('{"a":[["[[["],{}]}').depth).toBe(3);
});

test('it accepts just the texts that JSON.parse accepts', () => {
  const accepts = (read) => {
    try {
      return read() !== undefined;
    } catch (error) {
      expect(error.name).toBe('SyntaxError');
      return false;
    }
  };
  const piece = fc.constantFrom(
    ...'{}[]":,\\ \n\t\0\u00a0-+.0159eEuntfx/é',
    '',
    'null',
    'true',
    '\\u00e9',
    '{"a":',
    '""',
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(1), piece), { maxLength: 2 });
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), fc.boolean(), indent, edits, (value, isList, space, changes) => {
      let text = JSON.stringify(isList ? [value, 1.5] : { a: value, b: [] }, null, space);
      for (const [place, drop, put] of changes) {
        const at = 1 + (place % text.length);
        text = text.slice(0, at) + put + text.slice(at + drop);
      }
      expect([text, accepts(() => (isList ? elementsAt : membersAt)(text))]).toEqual([
        text,
        accepts(() => JSON.parse(text)),
      ]);
    }),
    { seed: 1, numRuns: 10_000 },
  );
});
