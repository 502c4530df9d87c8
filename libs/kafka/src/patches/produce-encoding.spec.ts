import { createRequire } from 'node:module';
import { jest } from '@jest/globals';
import fc from 'fast-check';
import { Parts } from '#contracts';

const require = createRequire(import.meta.url);
const REQUEST = 'kafkajs/src/protocol/requests/produce/v3/request';

const field = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }),
  fc.uint8Array({ maxLength: 20_000, size: 'medium' }).map((bytes) => Buffer.from(bytes)),
);
const message = fc.record({
  key: fc.option(field),
  value: fc.option(field),
  headers: fc.dictionary(fc.string({ unit: 'grapheme' }), fc.oneof(field, fc.array(field, { maxLength: 2 }))),
  timestamp: fc.integer({ min: 1e12, max: 9e12 }),
});
const partition = fc.record({
  partition: fc.nat(99),
  firstSequence: fc.nat(),
  messages: fc.array(message, { minLength: 1 }),
});
const produce = fc.record({
  acks: fc.constantFrom(-1, 1),
  timeout: fc.nat(),
  transactionalId: fc.option(fc.string({ minLength: 1 })),
  producerId: fc.integer({ min: -1 }),
  producerEpoch: fc.nat(999),
  compression: fc.constantFrom(0, 1),
  topicData: fc.array(fc.record({ topic: fc.string(), partitions: fc.array(partition, { maxLength: 3 }) }), {
    maxLength: 2,
  }),
});

const bytesOf = async (requestOf, given) => (await requestOf(given).encode()).buffer.toString('hex');

let original, ours;
beforeAll(async () => {
  original = require(REQUEST);
  jest.resetModules();
  await import('./produce-encoding.js');
  ours = require(REQUEST);
});

test("a produce request has the bytes that kafkajs's own encoder gives", async () => {
  expect(ours).not.toBe(original);
  await fc.assert(
    fc.asyncProperty(produce, async (given) => expect(await bytesOf(ours, given)).toBe(await bytesOf(original, given))),
    { seed: 1, numRuns: 60 },
  );
});

test('a value in parts is written as if it were joined', async () => {
  const withValue = (value) => ({
    acks: -1,
    timeout: 1,
    topicData: [{ topic: 't', partitions: [{ partition: 0, messages: [{ value, timestamp: 5 }] }] }],
  });
  const parts = new Parts(['é🛒', Buffer.from('-'), '']);
  expect(await bytesOf(ours, withValue(parts))).toBe(await bytesOf(original, withValue('é🛒-')));
});
