import { hash } from 'node:crypto';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const [INNER_PAD, OUTER_PAD] = [0x36, 0x5c];

/**
 * HMAC-SHA-256 (RFC 2104) of ASCII texts of 32 characters, in hexadecimal, under a key of up to 64 bytes.
 * Ingest asks for five of each event, and `createHmac` takes longer to set its key up than to hash so little.
 */
export function shortHmac(key: Buffer): (text: string) => string {
  const padded = (pad: number) =>
    Buffer.from(Array.from({ length: BLOCK_BYTES + DIGEST_BYTES }, (_, at) => (key[at] ?? 0) ^ pad));
  const [inner, outer] = [padded(INNER_PAD), padded(OUTER_PAD)];
  return (text) => {
    inner.write(text, BLOCK_BYTES, 'latin1');
    outer.write(hash('sha256', inner, 'binary'), BLOCK_BYTES, 'latin1');
    return hash('sha256', outer);
  };
}
