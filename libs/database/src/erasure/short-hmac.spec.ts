import { createHmac, hash } from 'node:crypto';
import { erasedDigest } from '#contracts';
import { shortHmac } from './short-hmac.js';

test("it gives what Node's HMAC gives, so stored digests hold", () => {
  const key = hash('sha256', 'a key', 'buffer');
  const hmac = shortHmac(key);
  for (let id = 0; id < 100; id++) {
    const digest = erasedDigest('de', `order/${id}`);
    expect(hmac(digest)).toBe(createHmac('sha256', key).update(digest).digest('hex'));
  }
});
