import { join } from 'node:path';
import { scratchDir } from '../servers.js';
import { startKafkaSide } from './kafka.js';
import { startMoto } from './moto.js';
import { startRabbit } from './rabbitmq.js';
import { startSshd } from './sshd.js';

export const KINDS = ['kafka', 'rabbitmq', 'sqs', 'sftp'] as const;

interface Starters {
  kafka?: (dir: string) => ReturnType<typeof startKafkaSide>;
  rabbitmq?: (dir: string) => ReturnType<typeof startRabbit>;
}

/** One server of each kind, on scratch data. The brokers may be started with settings of the caller's. */
export async function startFarSides({
  kafka = (dir) => startKafkaSide({ dir }),
  rabbitmq = startRabbit,
}: Starters = {}) {
  const dir = scratchDir();
  const starting = [
    kafka(join(dir.path, 'kafka')),
    rabbitmq(join(dir.path, 'rabbitmq')),
    startMoto(join(dir.path, 'moto')),
    startSshd(join(dir.path, 'sshd')),
  ] as const;
  const stop = async () => {
    await Promise.allSettled(starting.map(async (side) => (await side).stop()));
    dir.remove();
  };
  const sides = await Promise.all(starting).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { kafka: sides[0], rabbitmq: sides[1], sqs: sides[2], sftp: sides[3], stop };
}
