import { createHmac, hash, type BinaryToTextEncoding } from 'node:crypto';
import { mostBytesOf } from './utf8.js';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const [INNER_PAD, OUTER_PAD] = [0x36, 0x5c];
const NO_BODY = Buffer.alloc(0);

const inner = Buffer.alloc(32 << 10);
const outer = Buffer.alloc(BLOCK_BYTES + DIGEST_BYTES);

/**
 * The HMAC-SHA-256 of `text` and then `body`. `createHmac` takes longer to set itself up than to hash an order,
 * so a message of the usual size is hashed twice in one go each, as RFC 2104 has it.
 */
export function hmacOf(key: Buffer, encoding: BinaryToTextEncoding, text: string, body: Buffer = NO_BODY): string {
  if (key.length > BLOCK_BYTES || BLOCK_BYTES + mostBytesOf(text) + body.length > inner.length)
    return createHmac('sha256', key).update(text).update(body).digest(encoding);
  for (let at = 0; at < BLOCK_BYTES; at++) {
    const byte = at < key.length ? key[at]! : 0;
    inner[at] = byte ^ INNER_PAD;
    outer[at] = byte ^ OUTER_PAD;
  }
  const bodyAt = BLOCK_BYTES + inner.write(text, BLOCK_BYTES);
  inner.set(body, bodyAt);
  outer.write(hash('sha256', inner.subarray(0, bodyAt + body.length), 'binary'), BLOCK_BYTES, 'latin1');
  return hash('sha256', outer, encoding);
}
