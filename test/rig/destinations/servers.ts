import { join } from 'node:path';
import { scratchDir } from '../servers.js';
import { startKafkaServer } from './kafka.js';
import { startMoto } from './moto.js';
import { startRabbit } from './rabbitmq.js';
import { startSshd } from './sshd.js';

export const KINDS = ['kafka', 'rabbitmq', 'sqs', 'sftp'] as const;

interface Starters {
  kafka?: (dir: string) => ReturnType<typeof startKafkaServer>;
  rabbitmq?: (dir: string) => ReturnType<typeof startRabbit>;
}

/** One server of each kind, on scratch data. The brokers may be started with settings of the caller's. */
export async function startDestinationServers({
  kafka = (dir) => startKafkaServer({ dir }),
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
    await Promise.allSettled(starting.map(async (server) => (await server).stop()));
    dir.remove();
  };
  const servers = await Promise.all(starting).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { kafka: servers[0], rabbitmq: servers[1], sqs: servers[2], sftp: servers[3], stop };
}
