import { SpareBuffers } from './spare-buffers.js';

test('a buffer has one user at a time, and serves the next once it is released', () => {
  const buffers = new SpareBuffers();
  const [small, large] = [buffers.take(100), buffers.take(1000)];
  buffers.release(large);
  buffers.release(small);
  expect(buffers.take(500) === large).toBe(true);
  const another = buffers.take(500);
  expect([another === large, another === small, another.length >= 500]).toEqual([false, false, true]);
  expect(buffers.take(100) === small).toBe(true);
});

test.each([
  ['one outsize buffer', [30 << 20], 0],
  ['large ones', [7 << 20, 7 << 20, 7 << 20], 2],
  ['many small ones', Array(50).fill(100), 3],
])('memory is not kept without bound for %s', (_, lengths, kept) => {
  const buffers = new SpareBuffers();
  const taken = lengths.map((length) => buffers.take(length));
  for (const buffer of taken) buffers.release(buffer);
  expect(lengths.filter((length) => taken.includes(buffers.take(length)))).toHaveLength(kept);
});
