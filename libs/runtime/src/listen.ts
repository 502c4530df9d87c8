import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { SetupError, variableOf, type Config } from './config.js';

/** Listens on the port that `key` names in the config, and gives the port. */
export async function listenOn(
  server: Server,
  config: Config,
  key: 'apiPort' | 'ingestPort' | 'opsPort',
): Promise<number> {
  try {
    await once(server.listen({ host: config.host, port: config[key], backlog: 4096 }), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new SetupError(`Port ${config[key]} is taken. Stop what uses it, or set ${variableOf(key)}.`);
  }
  return (server.address() as AddressInfo).port;
}
