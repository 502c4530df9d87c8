import type { Broker, Cluster } from 'kafkajs';
import type { Config } from '#runtime';
import { createKafka, prefixed } from '../client.js';
import { readMetadata } from '../consumer/commit-metadata.js';
import type { Reading } from '../groups.js';
import { clusterOf, type Commit } from '../patches/index.js';

/** A partition that has stood still for this long has no working reader, and to wait for it would help nobody. */
const ABSENT_MS = 3000;

interface Progress {
  position: number;
  movedAt: number;
  /** The ends that the partition was seen to have and that are not yet read, oldest first. */
  unread: { end: number; seenAt: number }[];
}

/** Measures how long records wait for the groups that read them, on this process's clock alone. */
export class StageDelay {
  private cluster: Cluster | undefined;
  private readonly coordinators = new Map<string, Broker>();
  private readonly progress = new Map<string, Progress>();

  constructor(
    private readonly config: Config,
    private readonly stages: readonly Reading[],
  ) {}

  /** How long ago the oldest record that is still unread was first seen, in milliseconds. */
  async read(): Promise<number> {
    try {
      this.cluster ??= clusterOf(createKafka(this.config));
      const { cluster } = this;
      if (!cluster.isConnected()) await cluster.connect();
      return await this.measure(cluster);
    } catch (error) {
      void this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    const { cluster } = this;
    this.cluster = undefined;
    this.coordinators.clear();
    await cluster?.disconnect().catch(() => undefined);
  }

  private async measure(cluster: Cluster): Promise<number> {
    const namesOf = ({ topics }: Reading) => topics.map((topic) => prefixed(this.config, topic));
    await cluster.addMultipleTargetTopics(this.stages.flatMap(namesOf));
    const withPartitions = (topic: string) => ({
      topic,
      partitions: cluster.findTopicPartitionMetadata(topic).map(({ partitionId }) => ({ partition: partitionId })),
      fromBeginning: false,
    });
    const [ends, ...commits] = await Promise.all([
      cluster.fetchTopicsOffset(this.stages.flatMap(namesOf).map(withPartitions)),
      ...this.stages.map((stage) => this.readCommits(cluster, stage.group, namesOf(stage).map(withPartitions))),
    ]);
    const now = performance.now();
    let delay = 0;
    for (const { topic, partitions } of commits.flat()) {
      const endsOfTopic = ends.find((one) => one.topic === topic)?.partitions ?? [];
      for (const { partition, offset, metadata } of partitions) {
        const position = readMetadata(metadata).handled ?? Number(offset);
        const end = Number(endsOfTopic.find((one) => one.partition === partition)?.offset ?? 0);
        if (position >= 0) delay = Math.max(delay, this.delayOf(`${topic}/${partition}`, position, end, now));
      }
    }
    return delay;
  }

  private async readCommits(cluster: Cluster, group: string, topics: object[]) {
    const groupId = prefixed(this.config, group);
    const coordinator = this.coordinators.get(group) ?? (await cluster.findGroupCoordinator({ groupId }));
    this.coordinators.set(group, coordinator);
    const { responses } = await coordinator.offsetFetch({ groupId, topics: topics as never });
    return responses as unknown as { topic: string; partitions: Commit[] }[];
  }

  private delayOf(key: string, position: number, end: number, now: number): number {
    const progress = this.progress.get(key) ?? { position, movedAt: now, unread: [] };
    this.progress.set(key, progress);
    if (position !== progress.position || progress.unread.length === 0) progress.movedAt = now;
    progress.position = position;
    progress.unread = progress.unread.filter((seen) => seen.end > position && seen.end <= end);
    if (now - progress.movedAt > ABSENT_MS) return 0;
    if (end > (progress.unread.at(-1)?.end ?? position)) progress.unread.push({ end, seenAt: now });
    return now - (progress.unread[0]?.seenAt ?? now);
  }
}
