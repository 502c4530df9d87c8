import fc from 'fast-check';
import { Postings } from './postings.js';
import { SeqSet } from './seq-set.js';

const FIRST_SEQ = 2 ** 40;
const HASHES = [0, 1, 128, 70_000, 2 ** 31 - 1];
const offset = fc.oneof(fc.nat(300), fc.nat(50_000), fc.constant(2 ** 35));
const pairs = fc.array(fc.tuple(fc.constantFrom(...HASHES), offset), { maxLength: 3000, size: 'max' });
const hashes = fc.subarray(HASHES);

test('sets that are read from pages have the events of their range that both lists have, in either order', () => {
  fc.assert(
    fc.property(
      pairs,
      hashes,
      hashes,
      fc.integer({ min: -40, max: 200 }),
      fc.nat(40_000),
      (given, a, b, from, more) => {
        const postings = new Postings();
        for (const [hash, offset] of given) postings.add(hash, FIRST_SEQ + offset);
        const pages = postings.toPages(FIRST_SEQ);
        const [first, last] = [FIRST_SEQ + from, FIRST_SEQ + from + more];
        const setOf = (list: number[]) => {
          const set = new SeqSet(first, last);
          for (const page of pages) set.addPage(page, FIRST_SEQ, new Set(list));
          return set;
        };
        const having = (list: number[]) =>
          new Set(given.flatMap(([hash, offset]) => (list.includes(hash) ? FIRST_SEQ + offset : [])));
        const inB = having(b);
        const expected = [...having(a)]
          .filter((seq) => inB.has(seq) && seq >= first && seq <= last)
          .sort((x, y) => x - y);

        const both = setOf(a).intersect(setOf(b));
        expect(both.count()).toBe(expected.length);
        expect(both.take(3, 'desc')).toEqual(expected.splice(-3).reverse());
        expect([...both.take(5, 'asc'), ...both.take(Infinity, 'asc')]).toEqual(expected);
        expect(both.count()).toBe(0);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('a set takes every event of its range, and none beyond it', () => {
  const set = new SeqSet(10, 79);
  for (let seq = 0; seq < 200; seq++) set.add(seq);
  expect([set.count(), set.take(1, 'asc'), set.take(1, 'desc')]).toEqual([70, [10], [79]]);
  expect([0, 30, 31, 32].map((last) => new SeqSet(0, last).fill().count())).toEqual([1, 31, 32, 33]);
});
