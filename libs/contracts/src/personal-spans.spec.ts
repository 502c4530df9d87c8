import { blanked } from './returning.js';

const [ANN, BOB] = ['ann@example.com', 'bob@example.com'];
const HERS = `«${ANN}»`;
const erasedAt = (key: string) => ([`email/${ANN}`, 'customer/7', 'order/1'].includes(key) ? 1 : undefined);

/** What stands between « and » must become stars, and nothing else. */
function expectBlanked(data: object): void {
  const marked = JSON.stringify(data);
  const starred = marked.replace(/«(.*?)»/g, (_, text: string) => '*'.repeat(Buffer.byteLength(text)));
  expect(blanked(marked.replace(/[«»]/g, ''), erasedAt)).toBe(starred);
}

test.each<object>([
  {
    orders: [
      { id: 1, ship_to: { name: '«Ann Lee»', city: '«Köln»' }, lines: [{ name: 'Tea' }] },
      { id: 2, name: 'Bob Lee' },
    ],
  },
  { recipient: { email: HERS, address: { last_name: '«Lee»', line1: '«Elm St 1»', country: 'DE' } } },
  { first_name: 'Bob', email: BOB, recipient_email: HERS, recipient_name: '«Ann Lee»', note: '«For ANN LEE!»' },
  {
    recipient: { email: HERS, name: '«Ann Lee»' },
    shipping_address: { first_name: '«Ann»', last_name: '«Lee»', phone: '«030 1»', country: 'DE' },
    billing_address: { first_name: 'Bob', last_name: 'Lee' },
    customer: { name: 'Ann Lee', email: BOB },
    note: 'Ann Leeds',
  },
  { lines: [{ name: '«Gift card»', recipient_email: HERS }, { name: 'Gift card' }] },
  {
    orders: [
      { id: 2, email: BOB, recipient_email: HERS, recipient_name: '«Ann Lee»', billing: { name: 'Bob Ray' } },
      { id: 3, billing: { name: 'Bob Ray', city: 'Bonn' } },
    ],
  },
  { orders: [{ id: 1, email: BOB, ship_to: 'Bob Ray' }] },
  {
    orders: [
      { id: 1, shipping: { name: '«DHL Express»' }, return_address: { name: '«Tea Shop»', city: '«Bonn»' } },
      { id: 2, shipping: { name: 'DHL Express' }, return_address: { name: 'Tea Shop', city: 'Bonn' } },
    ],
  },
  { orders: [{ id: 2, customer: { email: BOB }, recipient_email: HERS, shipping_address: { name: 'Bob Ray' } }] },
  {
    orders: [
      { id: '«2»', recipient_email: HERS, billing: { name: 'Bob Ray' } },
      { id: 3, ship_to: 'Bob Ray' },
    ],
  },
  { orders: [{ id: 1, customer: { email: BOB }, ship_to: 'Bob Ray' }] },
  { orders: [{ id: 'A2', customer: { email: HERS }, shipping_address: { street: '«Elm St»' } }] },
  { orders: [{ id: 2, customer: { id: 7 }, ship_to: '«Ann»' }] },
  { orders: [{ id: 2, customer_email: HERS, billing_email: '«pay@example.com»', ship_to: '«Ann»' }] },
  {
    orders: [{ id: 1, address: { address_lines: ['«Elm St»'], house_number: '«1»', town: '«Bonn»', mobile: '«01»' } }],
  },
  {
    orders: [
      { id: 1, pickup: { contact_name: '«Jo Ray»' } },
      { id: 2, pickup: { contact_name: 'Jo Ray' } },
    ],
  },
  {
    orders: [
      { id: 1, billing: { name: '«Ann Lee»' } },
      { id: 2, email: BOB, billing: { name: 'Ann Lee', city: 'Bonn' } },
      { id: 3, recipient_name: '«Ann Lee»', city: '«Köln»', billing_name: 'Bob Lee', billing_city: 'Bonn' },
    ],
  },
  { email: BOB, recipient_email: HERS, recipient_name: '«Ann Lee»', ship_to: '«Ann Lee, Elm St 1»', city: 'Bonn' },
  {
    billing_first_name: 'Bob',
    billing_last_name: 'Lee',
    shipping_first_name: '«Ann»',
    shipping_last_name: '«Lee»',
    shipping_city: '«Köln»',
    gift_email: HERS,
    gift_name: '«Ann Lee»',
    cc_email: HERS,
  },
  { from: { name: 'Bob Lee', address: BOB }, to: [{ name: '«Ann Lee»', address: HERS }] },
  { recipient: { object: '«person»', email: HERS, name: '«Ann»' } },
])('in a shared event, all that is tied to the erased is blanked: %j', (object) => expectBlanked({ object }));

test("a gift card's recipient is blanked in a line's options, and in the shop's own object", () => {
  const options = [
    { name: 'Recipient name', value: '«Ann Lee»' },
    { name: 'Recipient email', value: HERS },
    { name: 'Design', value: 'Winter' },
  ];
  const meta_data = [
    { key: '_recipient_email', value: HERS },
    { key: '_recipient_name', value: '«Ann»', display_value: '«Ann»' },
  ];
  expectBlanked({
    object: { customer: { email: BOB, last_name: 'Lee' }, lines: [{ name: 'Gift card', options }] },
    platform_object: { status: 'paid', recipient_email: HERS, billing: { last_name: 'Lee' }, meta_data },
  });
});

const giftFor = (name: string, more: object) => ({
  object: { recipient: { email: HERS, name: `«${name}»` }, ...more },
});

test.each([
  ["Ann O'Brien", 'ANN O’BRIEN'],
  ["Ann O'Brien", 'Ann O&#39;Brien'],
  ['Jürgen Müller', 'Jürgen Müller'.normalize('NFD')],
  ['Jürgen Müller', 'JUERGEN MUELLER'],
  ['Juergen Mueller', 'Jürgen Müller'],
  ['Jürgen Müller', 'J%C3%BCrgen%20M%C3%BCller'],
  ['José Núñez', 'Jose Nunez'],
  ['Eva Strauß', 'EVA STRAUSS'],
  ['İpek Yılmaz', 'IPEK YILMAZ'],
  ['Mary-Ann Lee', 'Mary Ann Lee'],
  ['Ann van Dyke', 'ANN VAN DYKE'],
  ['Dr. Ann Lee', 'Ann Lee'],
  ['Ann Lee', 'Mrs Ann M. Lee'],
  ['Lee, Ann', 'Ann Lee'],
  ['Ann Lee', "Ann Lee's office"],
  ['A. Lee', 'a. lee'],
  ['Li Na', 'LI NA'],
  ['王 伟', '王 伟'],
])('%s is also written %s', (name, written) => {
  const address = { name: `«${written}»`, city: '«Köln»' };
  expectBlanked(giftFor(name, { address, note: `«${written}»` }));
});

test.each([
  ["O'Brien", "Bob O'Brien"],
  ["Dr. O'Brien", "Bob O'Brien"],
  ['Lee-Ray', 'Bob Lee-Ray'],
  ['van Dyke', 'Bob van Dyke'],
  ['Ann Lee', 'Mary-Ann Lee'],
  ['Ann Lee', 'Ann Lee-Ray'],
  ['Ann Lee', 'Joann Lee'],
  ['Ann O', "Ann O'Brien"],
  ['A. Lee', 'B. Lee'],
  ['Li Na', 'Ali Nasser'],
  ['Li Na', 'Na Li'],
  ['Jo Lee', 'Joe Lee'],
])('%s is not %s', (name, other) => expectBlanked(giftFor(name, { address: { name: other, city: 'Bonn' } })));

test('a name is found inside a text, whatever joins its words', () =>
  expectBlanked(giftFor('Ann Lee', { file: '«label-ann-lee.pdf»', link: '«/?to=Ann+Lee»', note: 'Joann Lee' })));

test('a list with very many and very long names is blanked', () => {
  const nameAt = (place: number) => `«Dr. ${String.fromCharCode(0x4e00 + place)} ${'Ü '.repeat(place)}»`;
  const orders = Array.from({ length: 300 }, (_, place) => ({ id: 1, billing: { name: nameAt(place) } }));
  expectBlanked({ object: { orders: [...orders, { id: 2, billing: { name: 'Bob Ray' } }] } });
});

test('a very long name of a field is known by its end, however many values it has', () => {
  const long = 'x'.repeat(400_000);
  const lines = Array.from({ length: 20_000 }, () => 'A1');
  expectBlanked({ object: { orders: [{ id: 1, [long]: lines, [`${long}_street`]: '«Elm St»' }, { id: 2 }] } });
});
