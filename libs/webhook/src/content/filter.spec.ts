import { codeIn } from '../../../../test/flows/manual.js';
import { filterFault, whyFilteredOut } from './filter.js';

const envelope = {
  id: 'evt_1',
  type: 'order.placed',
  schema_version: 1,
  store_id: 'north',
  created_at: '2027-01-01T10:00:00.000Z',
  data: { type: 'type', object: { total: '149.90', count: 3, items: [{ sku: 'TEA-1' }], note: `${'a'.repeat(60)}!` } },
};
const judge = (filter: string) => whyFilteredOut({ filter }, () => envelope);

test.each([
  'type == "order.placed" && store_id in ["north"] && schema_version == 1 && account_id == ""',
  'data.type == "type" && type(data.object.total) == string',
  'double(data.object.total) > 100 && data.object.count >= 3',
  'data.object.items.exists(item, item.sku.matches("^TEA-[0-9]+$") && type.startsWith("order."))',
  '(type) // matches\n .matches("(?i)^ORDER") && !data.object.note.matches("^(a+)+$")',
  '!has(data.object.coupon) && data.object.?country.orValue("DE") == "DE"',
  'timestamp(created_at) < timestamp("2028-01-01T00:00:00Z")',
])('%s takes the event', (filter) => {
  expect(filterFault(filter)).toBeUndefined();
  expect(judge(filter)).toBeUndefined();
});

test("the manual's filters take an order that fits them", () => {
  const object = { total: '120.00', currency: 'EUR', test: false, lines: [{ sku: 'TEA-1' }] };
  const filters = codeIn('payloads.md', '')[0]!.trim().split('\n');
  expect(filters.map((filter) => whyFilteredOut({ filter }, () => ({ ...envelope, data: { object } })))).toEqual(
    Array(3).fill(undefined),
  );
});

test('a refusal says why', () => {
  expect(judge('data.object.count > 3')).toBe('the filter is false');
  expect(judge('data.object.coupon == "X"')).toBe('the filter cannot be evaluated: No such key: coupon');
  expect(judge('data.object.total')).toBe('the filter gives neither true nor false');
});

test('without a filter the event is not parsed', () => {
  const unread = () => {
    throw new Error('parsed');
  };
  expect(whyFilteredOut({ filter: null }, unread)).toBeUndefined();
});

test.each([
  ['total > 1', 'Unknown variable: total'],
  ['data.a ==', 'Unexpected token'],
  ['store_id + "x"', 'must give true or false'],
  ['store_id > 1', 'no such overload'],
  ['data.a.all(x, data.a.all(y, data.a.all(z, true)))', 'nested at most 2 deep'],
  ['type.matches("(")', 'missing closing )'],
  ['type.matches(store_id)', 'a pattern in quotes'],
  ['[1].map(x, x + x).size() > 0', 'map() is not available'],
  [`${'('.repeat(500)}true${')'.repeat(500)}`, 'maxDepth'],
])('case %#: a bad filter is refused with its cause', (filter, cause) => expect(filterFault(filter)).toContain(cause));
