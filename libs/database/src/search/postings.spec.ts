import fc from 'fast-check';
import { Postings, readPage } from './postings.js';

const FIRST_SEQ = 2 ** 40;
const hash = fc.oneof(fc.constantFrom(0, 1, 128, 2 ** 31 - 1), fc.nat(2 ** 31 - 1));
const offset = fc.oneof(fc.nat(300), fc.nat(), fc.constant(2 ** 35));

test('pages give back each posting once and in order, and a term is whole on the first page that reaches it', () => {
  const pairs = fc.array(fc.tuple(hash, offset), { maxLength: 3000, size: 'max' });
  fc.assert(
    fc.property(pairs, (given) => {
      const postings = new Postings(0);
      for (const [hash, offset] of given) postings.add(hash, FIRST_SEQ + offset);
      const pages = postings.toPages(FIRST_SEQ);
      const expected = [...new Set(given.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]).map(String))];
      const read = (from: typeof pages, only?: Set<number>) => {
        const found: string[] = [];
        for (const page of from)
          readPage(page, FIRST_SEQ, (hash, seq) => found.push(`${hash},${seq - FIRST_SEQ}`), only);
        return found.join(' ');
      };
      expect(read(pages)).toBe(expected.join(' '));
      for (const [hash] of given.slice(0, 5))
        expect(read([pages.find(({ last_hash }) => last_hash >= hash)!], new Set([hash]))).toBe(
          expected.filter((pair) => pair.startsWith(`${hash},`)).join(' '),
        );
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a frequent term costs a byte an event, on a page that no other term shares', () => {
  const postings = new Postings();
  for (let seq = 1; seq <= 10_000; seq++) postings.add(5, seq);
  for (const hash of [4, 6]) postings.add(hash, 1);
  expect(postings.toPages(1).map(({ last_hash, postings }) => [last_hash, postings.length])).toEqual([
    [4, 3],
    [5, 10_002],
    [6, 3],
  ]);
});

test('a list that was cleared has only what is added then, whether that is more or less', () => {
  const postings = new Postings(0);
  for (const count of [3, 5000, 2]) {
    postings.clear(count);
    for (let seq = count; seq >= 1; seq--) postings.add(seq * 400_000, seq);
    const found = [];
    for (const page of postings.toPages(1)) readPage(page, 1, (hash, seq) => found.push([hash, seq]));
    expect(found).toEqual(Array.from({ length: count }, (_, index) => [(index + 1) * 400_000, index + 1]));
  }
});
