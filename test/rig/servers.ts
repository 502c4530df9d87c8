import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startKafka } from '../../apps/cli/src/local/kafka.js';
import { startPostgres } from '../../apps/cli/src/local/postgres.js';

/** A new folder under the system's temporary one. */
export function scratchDir(): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), 'cartwire-test-'));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

/**
 * Starts the Kafka and the Postgres that `install` uses by default, unless the environment already names them.
 * Gives the function that stops them and removes their data.
 */
export async function startSharedServers(postgresSettings: Record<string, string> = {}): Promise<() => Promise<void>> {
  const { env } = process;
  const dir = scratchDir();
  const [kafka, postgres] = await Promise.all([
    env.CARTWIRE_TEST_KAFKA_BROKERS ? undefined : startKafka({ dir: join(dir.path, 'kafka') }),
    env.CARTWIRE_TEST_DATABASE_URL
      ? undefined
      : startPostgres({ dir: join(dir.path, 'postgres'), settings: { max_connections: 500, ...postgresSettings } }),
  ]);
  if (kafka) env.CARTWIRE_TEST_KAFKA_BROKERS = kafka.brokers.join();
  if (postgres) env.CARTWIRE_TEST_DATABASE_URL = postgres.url;
  return async () => {
    await Promise.all([kafka?.nodes[0]?.kill(), postgres?.stop()]);
    dir.remove();
  };
}
