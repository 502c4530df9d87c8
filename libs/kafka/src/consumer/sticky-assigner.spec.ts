import fc from 'fast-check';
import { kafkajs } from '../patches/index.js';
import { assignStickily, stickyAssigner } from './sticky-assigner.js';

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

test('two groups of the same processes give each the same partitions, whatever its member ids', async () => {
  const { MemberAssignment, MemberMetadata } = kafkajs.AssignerProtocol;
  const cluster = { findTopicPartitionMetadata: () => numbers(4).map((partitionId) => ({ partitionId })) };
  const partitionsByProcess = async (topic, processes) => {
    const members = processes.map((process, index) => {
      const userData = Buffer.from(JSON.stringify({ 'process id': process }));
      return {
        memberId: `m${index}`,
        memberMetadata: MemberMetadata.encode({ version: 0, topics: [topic], userData }),
      };
    });
    const assigned = await stickyAssigner(() => ({}))({ cluster }).assign({ members, topics: [topic] });
    return Object.fromEntries(
      assigned.map(({ memberId, memberAssignment }) => [
        processes[memberId.slice(1)],
        MemberAssignment.decode(memberAssignment).assignment[topic],
      ]),
    );
  };
  const shares = await partitionsByProcess('deliveries', ['a', 'b', 'c']);
  expect(Object.values(shares).flat().sort()).toEqual(numbers(4));
  expect(await partitionsByProcess('held', ['c', 'a', 'b'])).toEqual(shares);
});
