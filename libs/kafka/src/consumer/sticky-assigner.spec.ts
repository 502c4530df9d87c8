import fc from 'fast-check';
import { assignStickily } from './sticky-assigner.js';

const numbers = (count) => Array.from({ length: count }, (_, index) => index);

test('through any joins and leaves, each partition has one owner, shares are even, and no member both gains and loses', () => {
  const groups = fc.array(fc.uniqueArray(fc.constantFrom(...'abcdefg'), { minLength: 1 }), { minLength: 2 });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 13 }), groups, (count, groups) => {
      const topics = { orders: numbers(count), products: numbers(3) };
      let before = new Map();
      for (const members of groups) {
        const after = assignStickily(topics, new Map(members.map((id) => [id, before.get(id) ?? {}])));
        for (const [topic, partitions] of Object.entries(topics)) {
          const shares = members.map((id) => after.get(id)[topic] ?? []);
          expect(shares.flat().sort((a, b) => a - b)).toEqual(partitions);
          const sizes = shares.map((share) => share.length);
          expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
          for (const [index, share] of shares.entries()) {
            const had = before.get(members[index])?.[topic] ?? [];
            expect(had.filter((partition) => share.includes(partition))).toHaveLength(
              Math.min(had.length, share.length),
            );
          }
        }
        expect(assignStickily(topics, after)).toEqual(after);
        before = after;
      }
    }),
    { seed: 1 },
  );
});

test('a partition that two members claim, or that is gone, is given once or not at all', () => {
  const owned = new Map([
    ['a', { orders: [0, 7] }],
    ['b', { orders: [0] }],
  ]);
  expect([...assignStickily({ orders: [0, 1] }, owned).values()]).toEqual([{ orders: [0] }, { orders: [1] }]);
});
