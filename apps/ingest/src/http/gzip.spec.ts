import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { LIMITS } from '#contracts';
import { releaseBody } from './body.js';
import { readCompressedBody } from './gzip.js';

const requestOf = (body) =>
  Object.assign(Readable.from([body]), { headers: { 'content-encoding': 'gzip', 'content-length': body.length } });

test('inflated bodies count against the memory of all uploads, and their sender is the one who is refused', async () => {
  const bomb = gzipSync(Buffer.alloc(LIMITS.requestBytes));
  const requests = Array.from({ length: 12 }, () => requestOf(bomb));
  const reading = requests.map((request) => readCompressedBody(request, 'flood').catch(({ code }) => code));
  const other = requestOf(gzipSync(Buffer.alloc(LIMITS.eventBytes)));
  expect(await readCompressedBody(other, 'other')).toHaveLength(LIMITS.eventBytes);
  const results = await Promise.all(reading);
  const read = results.filter((result) => result !== 'too_many_uploads');
  expect(read.map(({ length }) => length)).toEqual(Array(6).fill(LIMITS.requestBytes));

  [...requests, other].forEach(releaseBody);
  const again = await Promise.all(read.map(() => readCompressedBody(requestOf(bomb), 'flood')));
  expect(again).toHaveLength(6);
});
