// The services wait for Kafka and do without Postgres. A request can do neither, so it is answered with 503.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '#database';
import type { Producer } from '#kafka';
import { within } from '#runtime';
import { unavailable } from '../http/problem.js';

const DEADLINE_MS = 5000;

export async function confirmSettings(settings: Settings): Promise<void> {
  const deadline = Date.now() + DEADLINE_MS;
  while (!(await settings.confirm())) {
    if (Date.now() > deadline) throw unavailable('Postgres');
    await sleep(100);
  }
}

export async function writeToKafka(producer: Producer, send: () => void): Promise<void> {
  if (producer.stalled) throw unavailable('Kafka');
  send();
  await within(DEADLINE_MS, producer.flushed()).catch(() => {
    throw unavailable('Kafka');
  });
}
