import fc from 'fast-check';
import { orderNumberIn } from './order-number.js';
import { hashData, hashesOfAddresses, hashesOfId, hashOf, hasTerm, termOf, typeFiltersTaking } from './terms.js';

function hashesOf(json: string): number[] {
  const hashes: number[] = [];
  hashData(Buffer.from(json), (hash) => hashes.push(hash));
  return hashes;
}

test('the hashes are those that stored indexes hold', () => {
  expect([hashOf('reference', '1002'), hashOf('personal', 'müller')]).toEqual([245712955, 2024970457]);
});

test.each([
  ['#1002', ' 1002 '],
  ['Strauß', 'STRAUSS'],
  ['Yılmaz', 'YILMAZ'],
  ['O’Brien', "o'brien"],
  ['İnce', 'ince'],
  ['Müller', 'MU\u0308LLER'],
  ['Παππάς', 'ΠΑΠΠΆΣ'],
])('%s is found by %s', (value, typed) => expect(termOf(typed)).toBe(termOf(value)));

test('a value is indexed under the hash that a search for it has, however it is written', () => {
  const escaped = (text: string) =>
    text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const value = fc.oneof(fc.string({ minLength: 1 }), fc.string({ minLength: 1, unit: 'grapheme' }));
  fc.assert(
    fc.property(value, (text) => {
      for (const json of [JSON.stringify({ sku: text }), `{ "sku" :\n"${escaped(text)}" }`]) {
        expect(hashesOf(json)[0]).toBe(hashOf('reference', termOf(text)));
        expect(hasTerm(Buffer.from(json), termOf(text))).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test('names that differ in one inner letter keep their own meanings, however many of them alternate', () => {
  // They have the same length and the same first, middle and last letter, by which known names are looked up.
  const names = ['buyer_id', 'buyerxid', 'buyer-id', 'buyer_xd', 'buyer id', 'bayer_od', 'buyer.id'];
  const json = JSON.stringify(Object.fromEntries(names.map((name, place) => [name, `v${place}`])));
  const wanted = ['v0', 'v2', 'v4', 'v6'].map((value) => hashOf('reference', value));
  expect([hashesOf(json), hashesOf(json)]).toEqual([wanted, wanted]);
});

test('fields are known by their names at any depth, and nothing else is indexed', () => {
  const json = `{"id":18446744073709551615,"name":"#A1","total_paid":19.90,"valid":7,"phone_number":"555",
    "note":"say \\"id\\":\\"no\\" \\\\","lines":[{"name":"Hat","productNumber":"P1","sku":null,"quantity":2},"loose"],
    "deliveries":[{"trackingCodes":["T1",{"url":"u"},"T2"]}],"orderCustomer":{"lastName":"Ng","contact_email":"a@b.c"}}`;
  expect(hashesOf(json)).toEqual([
    ...['18446744073709551615', 'a1', 'p1', 't1', 't2'].map((term) => hashOf('reference', term)),
    ...['ng', 'a@b.c'].map((term) => hashOf('personal', term)),
    hashOf('link', 'a@b'),
  ]);
  for (let end = 0; end < json.length; end++)
    expect(hashesOf(json)).toEqual(expect.arrayContaining(hashesOf(json.slice(0, end))));
});

test.each([
  ['{"refund":{"number":"R"},"object":{"id":"5","number":"#1002","tracking":[{"number":"T"}]}}', '#1002'],
  ['{"object":{"number":2,"order_number":1002,"name":"#1002"}}', '#1002'],
  ['{"entity_id":5,"increment_id":"000000012","customer":{"number":"C"}}', '000000012'],
  ['{"order":{"orderNumber":"10001","name":"Ada Ng"}}', '10001'],
  ['{"object":{"id":"5"}}', undefined],
])('the number of the order %s is %s', (data, number) => {
  expect(orderNumberIn('order.placed', Buffer.from(data))).toBe(number);
  expect(orderNumberIn('customer.created', Buffer.from(data))).toBeUndefined();
});

test('a type is indexed under each filter that takes it', () => {
  expect(typeFiltersTaking('marker')).toEqual(['marker']);
  expect(typeFiltersTaking('cartwire.a.b')).toEqual(['cartwire.a.b', 'cartwire.*', 'cartwire.a.*', '*.b']);
});

test.each([
  ['7', '{"orderId":"gid://shopify/Order/7"}'],
  ['7', '{"customer":7.0}'],
  ['7', '{"orders":["#7"]}'],
  ['7', '{"order":{"entityid":7}}'],
  ['ann@example.com', '{"note":"Write to ANN@Example.com."}'],
  ['ann@example.com', '{"a":"x@y","url":"https://shop.example/?to=\\"ann%40example.com"}'],
  ["o'brien@example.com", '{"o\\u0027brien\\u0040example.com":true}'],
  ['zoë@example.com', '{"html":"To:\\nzoe\\u0308&#64;example.com"}'],
])('an erasure of %s is led to %s', (value, data) => {
  const hashes: number[] = [];
  hashData(Buffer.from(data), (hash) => hashes.push(hash));
  const asked = value.includes('@') ? hashesOfAddresses(value) : hashesOfId(value);
  expect(asked.filter((hash) => hashes.includes(hash))).not.toEqual([]);
});
