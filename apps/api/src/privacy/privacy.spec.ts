import { Customer } from './customer.js';
import { maskData, maskerFor } from './masking.js';

test.each([
  ['order.placed', '{ "id":9007199254740993, "total":19.90 }', '{ "id":9007199254740993, "total":19.90 }'],
  [
    'order.placed',
    '{"Customer-EMail":"a","firstName":"Ada","phone":4930123}',
    '{"Customer-EMail":"***","firstName":"***","phone":"***"}',
  ],
  [
    'order.placed',
    '{"billing":{"name":"Ada","country":"DE","line2":null}}',
    '{"billing":{"name":"***","country":"DE","line2":null}}',
  ],
  ['order.placed', '{"lines":[{"name":"Mug for ada\\u0040example.com"}]}', '{"lines":[{"name":"Mug for ***"}]}'],
  ['order.placed', '{"ada@example.com":true}', '{"***":true}'],
  [
    'customer.created',
    '{"object":{"id":7,"name":"Ada","tags":["vip"]}}',
    '{"object":{"id":7,"name":"***","tags":["***"]}}',
  ],
])('masks %s %s', (type, data, masked) => expect(maskData(type, data)).toBe(masked));

test("masks an event's personal values in an answer of any form", () => {
  const mask = maskerFor('order.placed', '{"id":"1001","last_name":"Lovelace"}');
  expect(mask('<p>Order 1001 of Lovelace')).toBe('<p>Order 1001 of ***');
  expect(mask('{"phone":"030 123","problem":"Lovelace is unknown"}')).toBe(
    '{"phone":"***","problem":"*** is unknown"}',
  );
});

test.each([
  [true, '{"object":{"customer":{"address":{"id":1},"id":9007199254740993}}}'],
  [true, '{"customerId":"9007199254740993"}'],
  [true, '{"note":"write to ANN\\u0040example.com."}'],
  [true, 'no account for ann%40example.com'],
  [true, '{"customer_id": 9007199254740993, "cut sho'],
  [false, '{"customer_id":9007199254740992}'],
  [false, '{"object":{"id":"9007199254740993"}}'],
  [false, '{"email":"joann@example.com","cc":"ann@example.com.au"}'],
])('the customer is found (%s) in %s', (found, text) => {
  expect(new Customer('9007199254740993', 'ann@example.com').isIn(text)).toBe(found);
});
