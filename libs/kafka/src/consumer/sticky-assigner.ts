import { randomUUID } from 'node:crypto';
import type { GroupMember, PartitionAssigner } from 'kafkajs';
import { kafkajs } from '../patches/index.js';

const { MemberAssignment, MemberMetadata } = kafkajs.AssignerProtocol;
const NAME = 'CartwireSticky';
/** A key in the map of the topics that a member owns. Its space keeps it from clashing with a topic's name. */
const PROCESS_KEY = 'process id';
const PROCESS_ID = randomUUID();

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
 * Ties go by the order of `owned`.
 */
export function assignStickily(topics: Partitions, owned: ReadonlyMap<string, Partitions>): Map<string, Partitions> {
  const members: Member[] = [...owned.keys()].map((id) => ({ id, given: {}, total: 0 }));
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

function readMember({ memberId, memberMetadata }: GroupMember) {
  const told = JSON.parse(MemberMetadata.decode(memberMetadata)!.userData.toString()) as Record<string, unknown>;
  const { [PROCESS_KEY]: processId = memberId, ...owned } = told;
  return { memberId, processId: processId as string, owned: owned as Partitions };
}

/**
 * Each member tells the group's leader what it has owned so far. Members are ranked by their process, so that groups
 * of the same processes give each the same numbers: one that reads a partition of `held` then owns its endpoints.
 */
export const stickyAssigner =
  (owned: () => Partitions): PartitionAssigner =>
  ({ cluster }) => ({
    name: NAME,
    version: 0,
    protocol: ({ topics }) => ({
      name: NAME,
      metadata: MemberMetadata.encode({
        version: 0,
        topics,
        userData: Buffer.from(JSON.stringify({ ...owned(), [PROCESS_KEY]: PROCESS_ID })),
      }),
    }),
    assign({ members, topics }) {
      const partitionsOf = (topic: string) => cluster.findTopicPartitionMetadata(topic).map((one) => one.partitionId);
      const ranked = members.map(readMember).sort((a, b) => a.processId.localeCompare(b.processId));
      const assigned = assignStickily(
        Object.fromEntries(topics.map((topic) => [topic, partitionsOf(topic).sort((a, b) => a - b)])),
        new Map(ranked.map(({ memberId, owned }) => [memberId, owned])),
      );
      return Promise.resolve(
        [...assigned].map(([memberId, assignment]) => ({
          memberId,
          memberAssignment: MemberAssignment.encode({ version: 0, assignment, userData: Buffer.alloc(0) }),
        })),
      );
    },
  });
