import { fileURLToPath } from 'node:url';
import type { DataSource, DataSourceOptions } from 'typeorm';
import type { Config } from '#runtime';

/** A TypeORM connection, not yet opened. TypeORM is slow to load, and only the API and `migrate` need it. */
export async function dataSourceFor(config: Config, entities: DataSourceOptions['entities'] = []): Promise<DataSource> {
  const typeorm = await import('typeorm');
  return new typeorm.DataSource({
    type: 'postgres',
    url: config.databaseUrl,
    applicationName: 'cartwire',
    connectTimeoutMS: 5000,
    poolSize: config.databasePoolSize,
    parseInt8: true,
    installExtensions: false,
    entities,
  });
}

/**
 * Brings the tables up to date, and records each topic's partition count the first time it is seen.
 * Several may run at once. Gives the names of the migrations that ran.
 */
export async function migrateDatabase(config: Config, partitions: Record<string, number>): Promise<string[]> {
  const migrations = [fileURLToPath(new URL('migrations/*.js', import.meta.url))];
  const source = await dataSourceFor({ ...config, databasePoolSize: 2 });
  await source.setOptions({ migrations }).initialize();
  try {
    await source.createQueryRunner().query(`SELECT pg_advisory_lock(hashtext('cartwire.migrate'))`);
    const ran = await source.runMigrations({ transaction: 'each' });
    await source.query('UPDATE installation SET partitions = $1::jsonb || partitions', [JSON.stringify(partitions)]);
    return ran.map(({ name }) => name);
  } finally {
    await source.destroy();
  }
}
