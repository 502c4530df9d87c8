import { readConfig, SetupError } from './config.js';
import { runServices, type ServiceName, type StartService } from './services.js';

/** Runs services with the config of this process's environment, and ends the process once they have stopped. */
export async function serveAndExit(services: ReadonlyMap<ServiceName, StartService>): Promise<never> {
  const forApi = services.has('api') ? (['adminToken'] as const) : [];
  const config = readConfig(process.env, ['kafkaBrokers', 'databaseUrl', 'encryptionKey', ...forApi]);
  await runServices(services, config);
  // A drain that ran out of time leaves sockets open.
  process.exit(0);
}

/** The whole of a service's `main.ts`, which `nest start <service>` runs. It does what `cartwire serve <service>` does. */
export function serveAlone(name: ServiceName, start: StartService): Promise<never> {
  return serveAndExit(new Map([[name, start]])).catch((error: unknown) => {
    console.error(error instanceof SetupError ? error.message : error);
    process.exit(1);
  });
}
