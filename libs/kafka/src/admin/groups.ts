import type { Admin } from 'kafkajs';
import type { Topic } from '#contracts';
import type { Config } from '#runtime';
import { prefixed } from '../client.js';
import { withAdmin } from './topics.js';

export interface GroupOffset {
  partition: number;
  /** -1 before the group's first commit. */
  committed: number;
  low: number;
  high: number;
}

async function fetchCommitted(admin: Admin, groupId: string, name: string): Promise<Map<number, number>> {
  const [found] = await admin.fetchOffsets({ groupId, topics: [name] });
  return new Map(found?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
}

/** A group's committed offset in each partition of a topic, or -1. */
export const committedOffsets = (config: Config, group: string, topic: Topic): Promise<Map<number, number>> =>
  withAdmin(config, (admin) => fetchCommitted(admin, prefixed(config, group), prefixed(config, topic)));

/** Where another service's group stands in a topic. Undefined if the cluster's ACLs keep that from this one. */
export function readGroupOffsets(config: Config, group: string, topic: Topic): Promise<GroupOffset[] | undefined> {
  const name = prefixed(config, topic);
  const reading = withAdmin(config, async (admin) => {
    const commits = await fetchCommitted(admin, prefixed(config, group), name);
    return (await admin.fetchTopicOffsets(name)).map(({ partition, low, high }) => ({
      partition,
      committed: commits.get(partition) ?? -1,
      low: Number(low),
      high: Number(high),
    }));
  });
  return reading.catch((error: Error & { type?: string }) => {
    if (error.type === 'GROUP_AUTHORIZATION_FAILED') return undefined;
    throw error;
  });
}

/** How many consumers are in each of some groups. */
export const memberCounts = (config: Config, groups: readonly string[]): Promise<number[]> =>
  withAdmin(config, async (admin) => {
    const described = await admin.describeGroups(groups.map((group) => prefixed(config, group)));
    return groups.map(
      (group) => described.groups.find(({ groupId }) => groupId === prefixed(config, group))?.members.length ?? 0,
    );
  });
