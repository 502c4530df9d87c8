import fc from 'fast-check';
import { indented } from './json-tokens.js';

const laidOut = (json: string) =>
  indented(json)
    .map(({ text }) => text)
    .join('');

test('the layout is that of JSON.stringify', () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      const value = JSON.parse(json);
      expect(laidOut(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test('numbers, escapes, key order and repeated keys stay as written', () => {
  expect(laidOut('{"2":19.90, "1":820982911946154508,\r\n"a":"\\u00e9\\/ , {","a":1E3}')).toBe(
    '{\n  "2": 19.90,\n  "1": 820982911946154508,\n  "a": "\\u00e9\\/ , {",\n  "a": 1E3\n}',
  );
});
