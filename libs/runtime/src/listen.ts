import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { SetupError, variableOf, type Config } from './config.js';

/** Listens on the port that a setting names, and gives the port. */
export async function listenOn(
  server: Server,
  config: Config,
  setting: 'apiPort' | 'ingestPort' | 'opsPort',
): Promise<number> {
  try {
    await once(server.listen({ host: config.host, port: config[setting], backlog: 4096 }), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new SetupError(`Port ${config[setting]} is taken. Stop what uses it, or set ${variableOf(setting)}.`);
  }
  return (server.address() as AddressInfo).port;
}
