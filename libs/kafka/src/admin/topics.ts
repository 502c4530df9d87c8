import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import type { Topic } from '#contracts';
import { log, keepTrying, SetupError, type Config } from '#runtime';
import { createKafka, prefixed } from '../client.js';
import { describeTopicConfigs, faultsOf, configOfNewTopic } from './topic-config.js';

export async function withAdmin<Result>(config: Config, work: (admin: Admin) => Promise<Result>): Promise<Result> {
  const admin = createKafka(config).admin();
  try {
    await admin.connect();
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

/** Those of some topics that exist. */
export const existingTopics = (config: Config, topics: readonly Topic[]): Promise<Topic[]> =>
  withAdmin(config, async (admin) => {
    const listed = new Set(await admin.listTopics());
    return topics.filter((topic) => listed.has(prefixed(config, topic)));
  });

async function checkTopics(admin: Admin, names: string[]): Promise<void> {
  const { topics } = await admin.fetchTopicMetadata({ topics: names });
  const configs = await describeTopicConfigs(admin, names);
  const faults = topics.flatMap(({ name, partitions }) =>
    faultsOf(name, configs.get(name) ?? {}, partitions[0]?.replicas.length ?? 1),
  );
  for (const { fatal, message } of faults) if (!fatal) log.warn(message);
  const fatal = faults.filter((fault) => fault.fatal).map(({ message }) => message);
  if (fatal.length > 0) throw new SetupError(`These topics cannot be used as they are:\n  ${fatal.join('\n  ')}`);
}

async function createTopics(admin: Admin, config: Config, names: string[]): Promise<void> {
  const { brokers } = await admin.describeCluster();
  const replicationFactor = config.kafkaReplication ?? Math.min(3, brokers.length);
  if (replicationFactor > brokers.length)
    throw new SetupError(
      `CARTWIRE_KAFKA_REPLICATION is ${replicationFactor}, but the cluster has ${brokers.length} brokers`,
    );
  const configEntries = Object.entries(configOfNewTopic(config.kafkaRetentionDays, replicationFactor)).map(
    ([name, value]) => ({ name, value }),
  );
  const numPartitions = config.kafkaPartitions;
  try {
    await admin.createTopics({
      // Under KRaft, kafkajs's own wait fails on a topic whose metadata has not spread yet.
      waitForLeaders: false,
      topics: names.map((topic) => ({ topic, numPartitions, replicationFactor, configEntries })),
    });
  } catch (error) {
    const { errors } = error as { errors?: { topic: string; message: string }[] };
    if (!errors) throw error;
    const reasons = errors.map(({ topic, message }) => `${topic}: ${message}`);
    throw new SetupError(`Kafka refused to make topics. Allow it, or make them beforehand:\n  ${reasons.join('\n  ')}`);
  }
}

/** Checks the topics that exist, makes the others, and gives the partition count of each. */
export function ensureTopics(config: Config, topics: readonly Topic[]): Promise<Record<string, number>> {
  return withAdmin(config, async (admin) => {
    const names = topics.map((topic) => prefixed(config, topic));
    const listed = new Set(await admin.listTopics());
    const existing = names.filter((name) => listed.has(name));
    const missing = names.filter((name) => !listed.has(name));
    if (existing.length > 0) await checkTopics(admin, existing);
    if (missing.length > 0) await createTopics(admin, config, missing);
    const metadata = () => admin.fetchTopicMetadata({ topics: names });
    // A first miss is routine, and not worth the warning that `keepTrying` logs.
    const found = await metadata().catch(async () => {
      await sleep(250);
      return keepTrying('see the new topics', metadata, AbortSignal.timeout(30_000));
    });
    return Object.fromEntries(
      found.topics.map(({ name, partitions }) => [topics[names.indexOf(name)]!, partitions.length]),
    );
  });
}
