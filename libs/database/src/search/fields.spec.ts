import { textAt, visitFields } from './fields.js';

function valuesIn(text) {
  const json = Buffer.from(text);
  const values = [];
  visitFields(json, ({ name }, start, end) => values.push(`${name}=${textAt(json, start, end)}`));
  return values;
}

test.each([
  ['the same names', '{"id":1,"sku":"a"}', ['id=1', 'sku=a']],
  ['a longer name', '{"id":1,"skus":["a"],"skunk":"b"}', ['id=1', 'skus=a']],
  ['a shorter name', '{"id":1,"sk":"a"}', ['id=1']],
  ['the expected name as a value', '{"id":["sku"],"note":"a"}', ['id=sku']],
  ['the expected name as a value after a space', '{"id": "sku" , "note":"a"}', ['id=sku']],
  ['the expected name before a space', '{"id":1,"sku"\n: "a"}', ['id=1', 'sku=a']],
  ['the expected name and an escaped quote', '{"id":1,"sku\\":":"a"}', ['id=1']],
  ['text that ends within the expected name', '{"id":1,"sk', ['id=1']],
  ['text that ends after it', '{"id":1,"sku"', ['id=1']],
  ['an empty name and a very long one', `{"id":1,"":"a","${'x'.repeat(70)}_id":"b","sku":"c"}`, ['id=1', 'sku=c']],
])('earlier events do not change what is found: %s', (_, text, values) => {
  valuesIn('{"id":1,"sku":"a"}');
  expect(valuesIn(text)).toEqual(values);
  expect(valuesIn(text)).toEqual(values);
});
