import { Database } from '#database';
import type { Config } from '#runtime';

export async function recordedPartitions(config: Config): Promise<Record<string, number>> {
  const database = new Database(config);
  try {
    const [row] = await database.rows<{ partitions: Record<string, number> }>('SELECT partitions FROM installation');
    return row!.partitions;
  } finally {
    await database.onApplicationShutdown();
  }
}
