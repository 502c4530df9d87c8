import { TOPICS } from '#contracts';
import { migrateDatabase } from '#database';
import { ensureTopics } from '#kafka';
import { describeError, log, readConfig, SetupError, type Config } from '#runtime';

/** Names the server, since a driver's "connection refused" does not. */
const blame = (what: string) => (error: unknown) => {
  throw error instanceof SetupError ? error : new SetupError(`Could not ${what}: ${describeError(error)}`);
};

/** Makes the topics and tables that are missing, and gives the names of the migrations that ran. */
export async function migrateAll(config: Config): Promise<string[]> {
  const partitions = await ensureTopics(config, TOPICS).catch(blame('set up the topics (CARTWIRE_KAFKA_BROKERS)'));
  return migrateDatabase(config, partitions).catch(blame('set up the tables (CARTWIRE_DATABASE_URL)'));
}

export async function migrate(): Promise<void> {
  const config = readConfig(process.env, ['kafkaBrokers', 'databaseUrl']);
  log.level = config.logLevel;
  log.info({ migrations: await migrateAll(config) }, 'topics and tables are up to date');
}
