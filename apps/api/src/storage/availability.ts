// The services wait for Kafka and do without Postgres. A request can do neither, so it is answered with 503.
import type { Settings } from '#database';
import type { Producer } from '#kafka';
import { within } from '#runtime';
import { unavailable } from '../http/problem.js';
import { waitUntil } from '../jobs/wait-until.js';

const DEADLINE_MS = 5000;

export async function confirmSettings(settings: Settings): Promise<void> {
  const isConfirmed = await waitUntil(() => settings.confirm(), { timeoutMs: DEADLINE_MS, everyMs: 100 });
  if (!isConfirmed) throw unavailable('Postgres');
}

export async function writeToKafka(producer: Producer, send: () => void): Promise<void> {
  if (producer.stalled) throw unavailable('Kafka');
  send();
  await within(DEADLINE_MS, producer.flushed()).catch(() => {
    throw unavailable('Kafka');
  });
}
