import type { Admin } from 'kafkajs';
import { LIMITS, type Topic } from '#contracts';
import { persist, SetupError, type Config } from '#runtime';
import { createKafka, prefixed } from './client.js';

const DAY_MS = 86_400_000;

export async function withAdmin<Result>(config: Config, work: (admin: Admin) => Promise<Result>): Promise<Result> {
  const admin = createKafka(config).admin();
  try {
    await admin.connect();
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

/** Makes the topics that are missing, and gives the partition count of each. */
export function ensureTopics(config: Config, topics: readonly Topic[]): Promise<Record<string, number>> {
  return withAdmin(config, async (admin) => {
    const names = topics.map((topic) => prefixed(config, topic));
    const existing = new Set(await admin.listTopics());
    const { brokers } = await admin.describeCluster();
    const replicationFactor = config.kafkaReplication ?? Math.min(3, brokers.length);
    if (replicationFactor > brokers.length)
      throw new SetupError(
        `CARTWIRE_KAFKA_REPLICATION is ${replicationFactor}, but the cluster has ${brokers.length} brokers`,
      );
    const configEntries = Object.entries({
      'retention.ms': Math.round(config.kafkaRetentionDays * DAY_MS),
      'segment.ms': DAY_MS,
      'cleanup.policy': 'delete',
      'message.timestamp.type': 'CreateTime',
      'max.message.bytes': LIMITS.recordBytes,
      'min.insync.replicas': replicationFactor > 2 ? 2 : 1,
    }).map(([name, value]) => ({ name, value: String(value) }));
    const missing = names.filter((name) => !existing.has(name));
    if (missing.length > 0)
      await admin.createTopics({
        // Under KRaft, kafkajs's own wait fails on a topic whose metadata has not spread yet.
        waitForLeaders: false,
        topics: missing.map((topic) => ({
          topic,
          numPartitions: config.kafkaPartitions,
          replicationFactor,
          configEntries,
        })),
      });
    const found = await persist(
      'see the new topics',
      () => admin.fetchTopicMetadata({ topics: names }),
      AbortSignal.timeout(30_000),
    );
    return Object.fromEntries(
      found.topics.map(({ name, partitions }) => [topics[names.indexOf(name)]!, partitions.length]),
    );
  });
}
