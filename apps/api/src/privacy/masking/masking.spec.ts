import { readFileSync } from 'node:fs';
import { builtInEntries, scalarsIn } from '#contracts';
import { maskBody, maskData } from './event-data.js';
import { maskText } from './text.js';
import { maskReply } from './viewer-replies.js';

test.each([
  '{ "id":9007199254740993, "total":19.90, "note":null, "tags":"" }',
  '{"object":{"number":"#1002","status":"on_hold","currency":"EUR","created_at":"2026-03-02T10:00:00+01:00"}}',
  '{"object":{"lines":[{"sku":"CUP-BLUE","name":"Cup - Blue","quantity":2}],"tracking":[{"number":"1Z 999"}]}}',
])('a viewer reads %s byte for byte', (data) => expect(maskData('order.placed', data)).toBe(data));

test.each([
  [
    'order.placed',
    '{"engraving":"Ada","Customer-EMail":"a","lucky":7,"vegan":true}',
    '{"***1":"***","Customer-EMail":"***","***2":"***","***3":"***"}',
  ],
  [
    'order.placed',
    '{"billing":{"name":"Ada","country":"DE","id":"1"}}',
    '{"billing":{"name":"***","country":"DE","id":"***"}}',
  ],
  [
    'order.placed',
    '{"passport":{"id":"C01X00T47"},"card":{"number":"4242"}}',
    '{"***1":{"id":"***"},"***2":{"number":"***"}}',
  ],
  [
    'order.placed',
    '{"id":"ada@example.com","status":"Ada called","total":"Ada"}',
    '{"id":"***","status":"***","total":"***"}',
  ],
  ['order.placed', '{"lines":[{"name":"Mug for ada\\u0040example.com"}]}', '{"lines":[{"name":"***"}]}'],
  [
    'order.placed',
    '{"lines":[{"name":"Mug for Ada"}],"first_name":"ADA"}',
    '{"lines":[{"name":"***"}],"first_name":"***"}',
  ],
  ['order.placed', '{"ada@example.com":null,"Ada Lovelace":null}', '{"***1":null,"***2":null}'],
  [
    'customer.created',
    '{"object":{"id":7,"name":"Ada","tags":["vip"]}}',
    '{"object":{"id":7,"name":"***","tags":["***"]}}',
  ],
  [
    'order.paid',
    '{"payments":[{"method":"card","name":"Ada","code":"GIFT-1"}],"payment_method":{"code":"visa","name":"Ada"}}',
    '{"payments":[{"method":"card","name":"***","code":"***"}],"payment_method":{"code":"visa","name":"***"}}',
  ],
  [
    'order.placed',
    '{"items":[{"sku":"SEAT-1","name":"Ada","title":"Dr Ada","label":"Ada"}]}',
    '{"items":[{"sku":"SEAT-1","name":"***","title":"***","label":"***"}]}',
  ],
  ['order.placed', '{"options":{"ada":"M","grace_hopper":"S"}}', '{"options":{"***1":"***","***2":"***"}}'],
  [
    'cartwire.endpoint.disabled',
    '{"object":{"url":"https://chat.example.com/hooks/T0X9/k3Jd8Qw"}}',
    '{"object":{"url":"***"}}',
  ],
  [
    'cartwire.endpoint.disabled',
    '{"object":{"url":"https://erp.example.com/orders"}}',
    '{"object":{"url":"https://erp.example.com/orders"}}',
  ],
  ['payments.made', '{"object":{"name":"Ada"}}', '{"object":{"name":"***"}}'],
  ['phone.verified', '{"object":{"number":"030123456"}}', '{"object":{"number":"***"}}'],
])('masks %s %s', (type, data, masked) => {
  expect(maskData(type, data)).toBe(masked);
  expect(maskData(type, masked)).toBe(masked);
});

test.each([
  [
    '{"error":"Unknown customer M\\u00fcller, Hauptstra\\u00dfe 12, 10115 Berlin"}',
    '{"error":"Unknown customer ***, ***, ***"}',
  ],
  ['{"last_name":"Price","street":"Long Street","city":"Mün', '{"last_name":"***","street":"***","city":"***'],
  ["<body>no order for o'brien%40example.com", '<body>no order for ***'],
  ['data.object.customer.email == "order@example.com"', 'data.object.customer.email == "***"'],
  ['lines[2].price must be an amount, not "+49 30 123"', 'lines[2].price must be an amount, not "***"'],
])('masks the text %s', (text, masked) => {
  expect(maskText(text)).toBe(masked);
  expect(maskBody(text)).toBe(masked);
});

test.each([
  'timeout: no answer within 10000 ms',
  'The body is not JSON in UTF-8: Unexpected end of JSON input',
  "The shop's API fails. The shop answered 503: Service Unavailable",
  'the endpoint was made after the event was accepted',
  'template_error template_busy The template fails: the result is not JSON',
  'it would match today, so its settings have changed since',
  'payload_error event_not_logged shop_unavailable no_socket filter_over_budget secrets_unreadable overflow breaker_open',
  'handover unknown_endpoint ordering replay recovered log_behind exhausted refused expired endpoint_deleted discarded',
])('a viewer reads "%s"', (text) => expect(maskText(text)).toBe(text));

test('a field that nobody has thought of is masked, and every value that the API lists for a field is not', () => {
  expect(maskReply({ data: [{ greeting: 'Dear Ada', count: 1 }] })).toEqual({ data: [{ greeting: '***', count: 1 }] });
  const listed: [string, string[]][] = [];
  const { components } = JSON.parse(readFileSync('docs/openapi.json', 'utf8')) as { components: object };
  JSON.stringify(components, (name, schema?: { enum?: string[] }) => {
    if (schema?.enum && !/^(\d+|items|propertyNames)$/.test(name)) listed.push([name, schema.enum]);
    return schema;
  });
  expect(listed.length).toBeGreaterThan(10);
  expect(listed.map(([name, values]) => [name, maskReply(values, name)])).toEqual(listed);
});

test('a viewer reads every key of the built-in examples', () => {
  const keysIn = (text: string) => [...scalarsIn(text)].filter(({ form }) => form === 'name').map(({ value }) => value);
  for (const { type, example } of builtInEntries().values()) {
    const data = JSON.stringify(example);
    expect(keysIn(maskData(type, data))).toEqual(keysIn(data));
  }
});
