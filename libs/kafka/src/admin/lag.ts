import type { Admin } from 'kafkajs';
import { RETRY_TIERS, tierStayMs, type Topic } from '#contracts';
import type { Config } from '#runtime';
import { createKafka, prefixed } from '../client.js';
import type { Reading } from '../groups.js';
import { describeTopicConfigs } from './topic-config.js';

/** The share of its topic's retention after which an unread record is about to expire. */
const EXPIRING_AFTER = 0.75;

export interface PartitionLag {
  group: string;
  topic: Topic;
  partition: number;
  /** The oldest offset that Kafka still has. */
  low: number;
  /** The next offset that the group will read. */
  position: number;
  /** Records that are due and not committed. */
  lag: number;
  /** Uncommitted records near the end of their retention. */
  expiring: number;
  /** Records that Kafka deleted before the group committed them. */
  expired: number;
}

const byPartition = (offsets: { partition: number; offset: string }[]) =>
  new Map(offsets.map(({ partition, offset }) => [partition, Number(offset)]));

/** Asks the cluster how far each group is behind, so that there is an answer for a consumer that is dead too. */
export class LagReader {
  private admin: Admin | undefined;

  constructor(private readonly config: Config) {}

  async read(readings: readonly Reading[]): Promise<PartitionLag[]> {
    this.admin ??= createKafka(this.config).admin();
    const { admin } = this;
    try {
      await admin.connect();
      const lags: PartitionLag[] = [];
      const listed = new Set(await admin.listTopics());
      for (const reading of readings)
        if (reading.topics.every((topic) => listed.has(prefixed(this.config, topic))))
          lags.push(...(await this.readGroup(admin, reading)));
      return lags;
    } catch (error) {
      // One deleted topic would fail this client's metadata requests for good.
      await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    const { admin } = this;
    this.admin = undefined;
    await admin?.disconnect();
  }

  private async readGroup(admin: Admin, { group, topics }: Reading): Promise<PartitionLag[]> {
    const names = topics.map((topic) => prefixed(this.config, topic));
    const commits = await admin.fetchOffsets({ groupId: prefixed(this.config, group), topics: names });
    const lags: PartitionLag[] = [];
    for (const topic of topics) {
      const name = prefixed(this.config, topic);
      const committed = byPartition(commits.find((commit) => commit.topic === name)?.partitions ?? []);
      const partitions = (await admin.fetchTopicOffsets(name)).map(({ partition, low, high }) => {
        const offset = committed.get(partition) ?? -1;
        const position = Math.max(offset, Number(low));
        const lag = Math.max(0, Number(high) - position);
        return {
          group,
          topic,
          partition,
          low: Number(low),
          position,
          lag,
          expiring: 0,
          expired: offset < 0 ? 0 : position - offset,
        };
      });
      if (partitions.some(({ lag }) => lag > 0)) await this.judgeAges(admin, topic, partitions);
      lags.push(...partitions);
    }
    return lags;
  }

  private async judgeAges(admin: Admin, topic: Topic, partitions: PartitionLag[]): Promise<void> {
    const name = prefixed(this.config, topic);
    const olderThan = async (ms: number) => {
      const ends = byPartition(
        await admin.fetchTopicOffsetsByTimestamp(name, Math.max(1, Math.round(Date.now() - ms))),
      );
      return ({ partition, position, lag }: PartitionLag) =>
        Math.min(lag, Math.max(0, (ends.get(partition) ?? 0) - position));
    };
    const retentionMs = Number((await describeTopicConfigs(admin, [name])).get(name)?.['retention.ms']);
    const tier = RETRY_TIERS.find((candidate) => candidate.topic === topic);
    const expiring = retentionMs > 0 ? await olderThan(retentionMs * EXPIRING_AFTER) : undefined;
    const due = tier && (await olderThan(tierStayMs(tier)));
    for (const partition of partitions) {
      partition.expiring = expiring?.(partition) ?? 0;
      partition.lag = due?.(partition) ?? partition.lag;
    }
  }
}
