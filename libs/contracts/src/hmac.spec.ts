import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { hmacOf } from './hmac.js';

test("it gives what Node's HMAC gives, for keys and messages on both sides of each limit", () => {
  const keys = fc.uint8Array({ maxLength: 130, size: 'max' }).map((bytes) => Buffer.from(bytes));
  const bodies = fc
    .tuple(fc.oneof(fc.nat(200), fc.integer({ min: 32_500, max: 32_800 })), fc.string({ minLength: 1 }))
    .map(([length, filling]) => Buffer.alloc(length, filling));
  const encodings = fc.constantFrom('hex', 'base64');
  fc.assert(
    fc.property(keys, encodings, fc.string({ unit: 'binary' }), bodies, (key, encoding, text, body) => {
      expect(hmacOf(key, encoding, text, body)).toBe(
        createHmac('sha256', key).update(text).update(body).digest(encoding),
      );
      expect(hmacOf(key, encoding, text)).toBe(createHmac('sha256', key).update(text).digest(encoding));
    }),
    { seed: 1, numRuns: 500 },
  );
});
