import { verdictOf } from './repeats.js';

const first = { id: 'evt', partition: 0, offset: 10, accepted_at: 0, fingerprint: 1 };

test.each([
  ['a later copy', { offset: 11 }, 'repeat'],
  ['the same record, read again after a crash', {}, 'new'],
  ['an earlier record, read again after a crash', { offset: 9, fingerprint: 2 }, 'new'],
  ['a resend at an offset that a shortened log gives out again', { offset: 3, accepted_at: 9000 }, 'repeat'],
  ['a resend at the very offset of the lost record', { accepted_at: 9000 }, 'repeat'],
  ['a copy on another partition', { partition: 1, offset: 11 }, 'new'],
  ['a copy a day later', { offset: 11, accepted_at: 86_400_000 }, 'new'],
  ['other data under the same key', { offset: 11, fingerprint: 2 }, 'conflict'],
  ['another entity under the same key', { partition: 1, offset: 0, fingerprint: 2 }, 'conflict'],
])('%s', (_, change, verdict) => expect(verdictOf({ ...first, ...change }, first, true)).toBe(verdict));

test("a shop's retry with other bytes is a repeat", () =>
  expect(verdictOf({ ...first, offset: 11, fingerprint: 2 }, first, false)).toBe('repeat'));
