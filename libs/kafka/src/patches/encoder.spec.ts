import { createRequire } from 'node:module';
import { jest } from '@jest/globals';
import fc from 'fast-check';

const require = createRequire(import.meta.url);
const ENCODER = 'kafkajs/src/protocol/encoder';

// The lengths lie on both sides of the size from which bytes are referred to, and not copied.
const text = fc.string({ unit: 'grapheme', maxLength: 60, size: 'max' });
const bytes = fc.uint8Array({ maxLength: 200, size: 'max' }).map((array) => Buffer.from(array));
const field = fc.option(fc.oneof(text, bytes));

/** A script is a list of calls, each a method's name and its arguments. `{ script }` stands for a nested encoder. */
const callsOf = (nested) => {
  const encoders = fc.array(nested, { maxLength: 3 });
  const type = fc.constantFrom('object', undefined);
  return {
    writeInt8: [fc.integer({ min: -128, max: 127 })],
    writeInt16: [fc.integer({ min: -32_768, max: 32_767 })],
    writeInt32: [fc.integer()],
    writeUInt32: [fc.nat(2 ** 32 - 1)],
    writeInt64: [fc.maxSafeInteger()],
    writeDouble: [fc.double()],
    writeBoolean: [fc.boolean()],
    writeVarInt: [fc.integer()],
    writeUVarInt: [fc.nat(2 ** 32 - 1)],
    writeVarLong: [fc.maxSafeNat()],
    writeString: [fc.option(text)],
    writeVarIntString: [fc.option(text)],
    writeUVarIntString: [fc.option(text)],
    writeBytes: [field],
    writeVarIntBytes: [field],
    writeUVarIntBytes: [field],
    writeBuffer: [bytes],
    writeBufferInternal: [bytes],
    writeEncoder: [nested],
    writeEncoderArray: [encoders],
    writeArray: [fc.array(fc.oneof(fc.integer(), text, nested), { maxLength: 3 })],
    writeNullableArray: [encoders, type],
    writeVarIntArray: [encoders, type],
    writeUVarIntArray: [encoders, type],
    // kafkajs also reads an encoder before it has finished writing, as for a checksum.
    toJSON: [],
  };
};

function scriptOf(depth: number) {
  const nested = fc.record({ script: depth > 0 ? scriptOf(depth - 1) : fc.constant([]) });
  const calls = Object.entries(callsOf(nested)).map(([name, given]) => fc.tuple(fc.constant(name), ...given));
  return fc.array(fc.oneof(...calls), { maxLength: 12 });
}

function play(Encoder, script) {
  const built = (value) => {
    if (Array.isArray(value)) return value.map(built);
    return value?.script ? play(Encoder, value.script) : value;
  };
  const encoder = new Encoder();
  for (const [name, ...given] of script) encoder[name](...given.map(built));
  return encoder;
}

let Original, Ours;
beforeAll(async () => {
  Original = require(ENCODER);
  jest.resetModules();
  await import('./encoder.js');
  Ours = require(ENCODER);
});

test("any series of writes gives the size and the bytes that kafkajs's own encoder gives", () => {
  expect(Ours.prototype).toHaveProperty('refer');
  expect(Original.prototype).not.toHaveProperty('refer');
  const resultOf = (encoder) => [encoder.size(), encoder.buffer.toString('hex')];
  fc.assert(
    fc.property(scriptOf(2), (script) => {
      expect(resultOf(play(Ours, script))).toEqual(resultOf(play(Original, script)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("the series draw on every way to write that kafkajs's encoder has", () => {
  const writes = Object.getOwnPropertyNames(Original.prototype).filter((name) => name.startsWith('write'));
  expect(Object.keys(callsOf(fc.constant(null))).sort()).toEqual([...writes, 'toJSON'].sort());
});
