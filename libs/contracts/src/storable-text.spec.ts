import fc from 'fast-check';
import { isStorable, storableJson, storableText } from './storable-text.js';

test('NUL and half of a pair are replaced, and a whole pair stays', () => {
  expect(storableText('a\0🛒\ud83d é\uded2')).toBe('a\uFFFD🛒\uFFFD é\uFFFD');
});

test('the check, the cleaning of text and that of JSON agree', () => {
  const unit = fc.constantFrom('\0', '\x01', '\ud83d', '\uded2', '\\', 'u0000', 'ud800', '"', 'é');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(isStorable(text)).toBe(storableText(text) === text);
      expect(JSON.parse(storableJson([text]))).toEqual([storableText(text)]);
    }),
    { seed: 1 },
  );
});
