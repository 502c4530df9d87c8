import { extentOf, isFull, toMergeWith, type Extent } from './merging.js';

test.each([
  { shop: 'a quiet shop', size: 20, everyMs: 60_000, batches: 5000, mostClosed: 3, mostWrites: 5 },
  { shop: 'a busy shop', size: 200, everyMs: 1000, batches: 12_000, mostClosed: 2, mostWrites: 6 },
  { shop: 'the full rate', size: 120_000, everyMs: 1000, batches: 100, mostClosed: 12, mostWrites: 3 },
])('at $shop, segments stay few and a posting is written a few times', ({ size, everyMs, batches, ...most }) => {
  let open: Extent[] = [];
  let [closed, written, mostOpen] = [0, 0, 0];
  for (let n = 1; n <= batches; n++) {
    const batch = { first_seq: n, last_seq: n, first_accepted: n * everyMs, last_accepted: n * everyMs, size };
    const merged = toMergeWith(open, batch);
    const segment = extentOf([...merged, batch]);
    open = [...open.slice(0, open.length - merged.length), segment];
    written += segment.size;
    mostOpen = Math.max(mostOpen, open.length);
    if (!isFull(segment)) continue;
    expect(open.splice(0)).toEqual([segment]);
    closed++;
  }
  expect(closed).toBeGreaterThan(0);
  expect(closed).toBeLessThanOrEqual(most.mostClosed);
  expect(mostOpen).toBeLessThan(30);
  expect(written / (size * batches)).toBeLessThan(most.mostWrites);
});

test('a merged segment keeps the times of its parts, and joins those that are small', () => {
  const part = (first_seq: number, last_seq: number, first_accepted: number, last_accepted: number) => ({
    first_seq,
    last_seq,
    first_accepted,
    last_accepted,
  });
  const withoutParts = { ...part(1, 9000, 10, 20), size: 1, parts: null };
  const batches = [part(9001, 9500, 21, 30), part(9501, 11_000, 5, 25), part(11_001, 12_000, 31, 40)];
  const [second, third, fourth] = batches.map((batch) => ({ ...batch, size: 1 }));
  expect(extentOf([extentOf([withoutParts, second!]), third!, fourth!])).toEqual({
    ...part(1, 12_000, 5, 40),
    size: 4,
    parts: [part(1, 9000, 10, 20), part(9001, 11_000, 5, 30), part(11_001, 12_000, 31, 40)],
  });
});
