import { gzipSync } from 'node:zlib';
import { parseEvents } from '../events/event.parser.js';
import { decodeHttpValue, toStructuredMode } from './cloud-events.js';
import { inPlainFormat } from './inbox-formats.js';
import { lookAlikeOf } from './look-alikes.js';

const ID = '406c07f3-26f0-4eea-a50c-109940064b8f';
const PAYLOAD = '{"id": 9007199254740993, "total": 19.90, "note": "\\"é\\""}';
const TIME = 1556890294484;
const json = JSON.stringify;
const withSchema = (payload) => `{"schema":{"type":"string","optional":true,"version":1},"payload":${payload}}`;

const recordOf = (value, headers = {}, key = '7') => ({
  key: Buffer.from(key),
  value: value === null ? null : Buffer.from(value),
  headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, Buffer.from(text)])),
  timestamp: TIME,
});
const read = (...parts) => parseEvents(inPlainFormat(recordOf(...parts)).value).events[0];

describe("Debezium's outbox", () => {
  const headers = { id: ID, eventType: 'order.placed', store_id: 'de' };
  const envelope = json({ payload: PAYLOAD, eventType: 'order.placed', store_id: 'de' });
  const row = { id: ID, aggregatetype: 'Order', aggregateid: '7', type: 'order.placed', store_id: 'de' };
  const change = (op, before, after, table = 'outbox') =>
    json({ before, after, source: { connector: 'postgresql', ts_ms: TIME, table }, op, ts_ms: TIME + 90 });
  const inserted = change('c', null, { ...row, payload: PAYLOAD });

  test.each([
    ['the router, with schemas', withSchema(json(PAYLOAD)), headers, withSchema('"7"')],
    ['the router, with schemas and an expanded payload', withSchema(PAYLOAD), headers, withSchema('7')],
    ['the router, without schemas', json(PAYLOAD), headers, '"7"'],
    ['the router, with an expanded payload or the string converter', PAYLOAD, headers, '7'],
    ['the router, with headers in JSON', PAYLOAD, { id: json(ID), type: '"order.placed"', storeId: '"de"' }, '7'],
    ['the router, with columns in the envelope', envelope, { id: ID }, '7'],
    ['the router, with schemas and columns in the envelope', withSchema(envelope), { id: ID }, '7'],
    ['a change record', inserted, {}, json({ id: ID })],
    ['a change record with schemas', withSchema(inserted), {}, withSchema(json({ id: ID }))],
    ["a snapshot's change record", change('r', null, { ...row, payload: PAYLOAD }), {}, json({ id: ID })],
  ])('gives the same event through %s', (_, value, headers, key) => {
    expect(read(value, headers, key)).toMatchObject({
      type: 'order.placed',
      storeId: 'de',
      key: ID,
      entityId: '7',
      createdAt: new Date(TIME).toISOString(),
      data: PAYLOAD,
    });
  });

  test('may hold whole events, whose own fields count', () => {
    const event = '{"type":"order.paid","entity_id":"8","data":{"n":1.0}}';
    const expected = { type: 'order.paid', key: ID, entityId: '8', data: '{"n":1.0}' };
    expect(read(json(event), { id: ID })).toMatchObject(expected);
    expect(read(withSchema(event), { id: ID, type: 'OrderPaid' })).toMatchObject(expected);
    expect(read(event, { id: ID, '__debezium.context.connectorName': 'postgresql' })).toMatchObject(expected);
  });

  test('gives a whole event the fields that it leaves empty', () => {
    const event = '{"type":"order.paid","id":null,"storeId":null,"entity_id":"","data":{}}';
    expect(read(json(event), headers)).toMatchObject({ type: 'order.paid', key: ID, storeId: 'de', entityId: '7' });
  });

  test('may hold a product that has a type and data of its own', () => {
    const product = '{"type":"simple","sku":"MUG","data":{"colour":"blue"}}';
    expect(read(product, { id: ID, type: 'product.updated' })).toMatchObject({
      type: 'product.updated',
      data: product,
    });
  });

  test('passes over the deletion of a row and its tombstone, and refuses other changes', () => {
    const deletions = [{ id: ID, type: '', payload: null }, { id: ID }, null].map((old) => change('d', old, null));
    for (const value of [...deletions, change('t', null, null)]) expect(inPlainFormat(recordOf(value))).toBeUndefined();
    for (const key of [json({ id: ID }), `Struct{id=${ID}}`])
      expect(inPlainFormat(recordOf(null, {}, key))).toBeUndefined();
    expect(() => read(change('u', null, { ...row, payload: PAYLOAD }))).toThrow('this is an update');
    expect(() => read(change('c', null, { id: 1, total: 2 }, 'orders'))).toThrow('the table "orders". Only an outbox');
  });

  test.each([
    ['{"type":"a","data":{}}', {}],
    ['{"type":"a","data":{}}', { id: '1', type: 'com.example.Message' }],
    ['[{"type":"a","data":{}}]', { id: '1', type: 'batch' }],
    ['{"payload":1,"type":"a","data":{}}', { id: '1' }],
    ['{"op":"c","after":{},"source":{},"type":"a","data":{}}', {}],
    ['{"entity_id":1,"event_type":"order.placed"}', { id: '1', type: 'order.placed' }],
  ])('is not seen in %s with the headers %j', (value, headers) => {
    const record = recordOf(value, headers);
    expect(inPlainFormat(record)).toBe(record);
  });
});

describe('a binary CloudEvent', () => {
  const headers = { 'ce-specversion': '1.0', 'ce-type': 'a', 'ce-id': '1', 'ce-source': '/shop' };

  test('takes no attribute from its body, and no data from a header', () => {
    expect(() => toStructuredMode(headers, Buffer.from('{},"store_id":"other"'))).toThrow('must be JSON');
    expect(() => parseEvents(toStructuredMode({ ...headers, 'ce-data': '{}' }, Buffer.alloc(0)))).toThrow('is missing');
  });

  test.each(['ce_', 'ce-', 'Ce-', 'CE_'])('is read from a record whose headers begin with %s', (prefix) => {
    const product = '{"type":"simple","sku":"MUG","data":{"colour":"blue"}}';
    const named = Object.entries(headers).map(([name, value]) => [name.replace('ce-', prefix), value]);
    expect(read(product, Object.fromEntries(named))).toMatchObject({ type: 'a', key: '/shop\n1', data: product });
  });

  test('needs its version', () => {
    expect(() => read('{}', { ce_type: 'a', ce_id: '1', ce_source: '/shop' })).toThrow('specversion must be "1.0"');
  });

  test.each([
    ['Euro%20%E2%82%AC', 'Euro €'],
    ['"a \\"b\\""', 'a "b"'],
    ['100%', '100%'],
    [Buffer.from('Müller').toString('latin1'), 'Müller'],
  ])('has the HTTP header %s for %s', (header, value) => expect(decodeHttpValue(header)).toBe(value));
});

const hex = (text) => Buffer.from(text, 'hex');
const EVENT = '{"type":"a","data":{"name":"é"}}';

test.each([
  ["Avro or Protobuf in a schema registry's framing, with the schema id 42", hex('000000002a06666f6f')],
  [
    "JSON in a schema registry's framing, with the schema id 123",
    Buffer.concat([hex('000000007b'), Buffer.from(EVENT)]),
  ],
  ["AWS Glue's schema registry", hex(`0300${'ab'.repeat(16)}06666f6f`)],
  ['an Avro container file', hex('4f626a010416')],
  ["Avro's single-object encoding", hex('c301c70345637248018f06666f6f')],
  ['Avro without its schema', hex('3606666f6f')],
  ['Protobuf', hex('089601120774657374696e67')],
  ['Protobuf', Buffer.from('\n\fOrderCreated')],
  ['MessagePack', hex('81a474797065a161')],
  ['CBOR', hex('a164747970656161')],
  ['gzip', gzipSync(EVENT)],
  ['UTF-16', Buffer.from(EVENT, 'utf16le')],
  ['Latin-1', Buffer.from(EVENT, 'latin1')],
  ['XML', '<?xml version="1.0"?><order/>'],
  ["PHP's serialize()", 'a:1:{s:4:"type";s:1:"a";}'],
  ['a form', 'type=a&data%5Bid%5D=1'],
  ['base64', Buffer.from(EVENT).toString('base64')],
  ['JSON Lines', `${EVENT}\n${EVENT}\n`],
  ['encoded twice', json(EVENT)],
  ['Python', "{'type': 'a'}"],
  ['StringConverter', 'Struct{after=Struct{id=1}}'],
  ["Kafka Connect's schema envelope", withSchema('{"id":1}')],
  ['a Debezium change record', '{"before":null,"after":{},"op":"c"}'],
  ['data_base64', '{"specversion":"1.0","type":"a","data_base64":"AA=="}'],
  ['a tombstone', ''],
])('refused input is named: %s', (name, input) => expect(lookAlikeOf(Buffer.from(input), {})).toContain(name));

test.each(['not json', '{"type":', '{"data":{}}', '[1]'])('%s looks like nothing else', (text) =>
  expect(lookAlikeOf(Buffer.from(text), {})).toBeUndefined(),
);
