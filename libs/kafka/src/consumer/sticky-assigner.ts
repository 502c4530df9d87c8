import type { PartitionAssigner } from 'kafkajs';
import { kafkajs } from '../patches/index.js';

const { MemberAssignment, MemberMetadata } = kafkajs.AssignerProtocol;
const NAME = 'CartwireSticky';

/** Partition numbers by topic. */
export type Partitions = Record<string, number[]>;

interface Member {
  id: string;
  given: Partitions;
  total: number;
}

/**
 * Spreads each topic evenly, and moves as few partitions as that takes. Topics are spread one by one, because their
 * loads differ. What does not divide goes to members that have it already, and else to those that have least in all.
 */
export function assignStickily(topics: Partitions, owned: ReadonlyMap<string, Partitions>): Map<string, Partitions> {
  const members: Member[] = [...owned.keys()].sort().map((id) => ({ id, given: {}, total: 0 }));
  for (const [topic, partitions] of Object.entries(topics)) {
    const free = new Set(partitions);
    const share = Math.floor(partitions.length / members.length);
    const had = (id: string) => owned.get(id)![topic] ?? [];
    const keepsMore = (id: string) => Number(had(id).length > share);
    const inTurn = members.toSorted((a, b) => keepsMore(b.id) - keepsMore(a.id) || a.total - b.total);
    const dueTo = (turn: number) => share + Number(turn < partitions.length % members.length);
    const fill = (candidates: (id: string) => Iterable<number>) => {
      for (const [turn, member] of inTurn.entries())
        for (const partition of candidates(member.id)) {
          if ((member.given[topic]?.length ?? 0) === dueTo(turn)) break;
          if (!free.delete(partition)) continue;
          member.given[topic] ??= [];
          member.given[topic].push(partition);
          member.total++;
        }
    };
    fill(had);
    fill(() => free);
  }
  return new Map(members.map(({ id, given }) => [id, given]));
}

/** Each member tells the group's leader what it has owned so far. */
export const stickyAssigner =
  (owned: () => Partitions): PartitionAssigner =>
  ({ cluster }) => ({
    name: NAME,
    version: 0,
    protocol: ({ topics }) => ({
      name: NAME,
      metadata: MemberMetadata.encode({ version: 0, topics, userData: Buffer.from(JSON.stringify(owned())) }),
    }),
    assign({ members, topics }) {
      const partitionsOf = (topic: string) => cluster.findTopicPartitionMetadata(topic).map((one) => one.partitionId);
      const ownedBy = (metadata: Buffer) =>
        JSON.parse(MemberMetadata.decode(metadata)!.userData.toString()) as Partitions;
      const assigned = assignStickily(
        Object.fromEntries(topics.map((topic) => [topic, partitionsOf(topic).sort((a, b) => a - b)])),
        new Map(members.map(({ memberId, memberMetadata }) => [memberId, ownedBy(memberMetadata)])),
      );
      return Promise.resolve(
        [...assigned].map(([memberId, assignment]) => ({
          memberId,
          memberAssignment: MemberAssignment.encode({ version: 0, assignment, userData: Buffer.alloc(0) }),
        })),
      );
    },
  });
