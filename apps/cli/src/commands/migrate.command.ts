import { TOPICS } from '#contracts';
import { migrateDatabase } from '#database';
import { ensureTopics, prefixed } from '#kafka';
import { describeError, log, readConfig, SetupError, type Config } from '#runtime';
import { recordedPartitions } from './partitions.repository.js';

/** Names the server, since a driver's "connection refused" does not. */
const failedTo = (what: string) => (error: unknown) => {
  throw error instanceof SetupError ? error : new SetupError(`Could not ${what}: ${describeError(error)}`);
};

/** Producers use the recorded counts, so a topic that was made again with fewer partitions would refuse them for ever. */
async function checkPartitions(config: Config, actual: Record<string, number>): Promise<void> {
  const recorded = await recordedPartitions(config);
  const faults = Object.entries(actual)
    .filter(([topic, count]) => count < recorded[topic]!)
    .map(([topic, count]) => `${prefixed(config, topic)}: ${count} partitions, and needs ${recorded[topic]}`);
  if (faults.length > 0)
    throw new SetupError(`These topics have fewer partitions than before. Add the rest:\n  ${faults.join('\n  ')}`);
}

/** Makes the topics and tables that are missing, and gives the names of the migrations that ran. */
export async function migrateAll(config: Config): Promise<string[]> {
  const partitions = await ensureTopics(config, TOPICS).catch(failedTo('set up the topics (CARTWIRE_KAFKA_BROKERS)'));
  const ran = await migrateDatabase(config, partitions).catch(failedTo('set up the tables (CARTWIRE_DATABASE_URL)'));
  await checkPartitions(config, partitions);
  return ran;
}

export async function migrate(): Promise<void> {
  const config = readConfig(process.env, ['kafkaBrokers', 'databaseUrl']);
  log.level = config.logLevel;
  log.info({ migrations: await migrateAll(config) }, 'topics and tables are up to date');
}
