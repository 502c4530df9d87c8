import { once } from 'node:events';
import { serveAndExit, SERVICES, SetupError, type ServiceName, type StartService } from '#runtime';

const isService = (name: string): name is ServiceName => (SERVICES as readonly string[]).includes(name);

/** Only the named apps are loaded, so a process carries no other service's code. */
const APPS: Record<ServiceName, () => Promise<{ start: StartService }>> = {
  ingest: () => import('../../../ingest/src/start.js'),
  fanout: () => import('../../../fanout/src/start.js'),
  delivery: () => import('../../../delivery/src/start.js'),
  audit: () => import('../../../audit/src/start.js'),
  api: () => import('../../../api/src/start.js'),
};

async function load(name: ServiceName): Promise<[ServiceName, StartService]> {
  const { start } = await APPS[name]();
  return [name, start];
}

export async function serve(names: string[], { waitForEnv = false }): Promise<void> {
  const unknown = names.find((name) => !isService(name));
  if (unknown !== undefined)
    throw new SetupError(`There is no service "${unknown}". Name any of: ${SERVICES.join(', ')}.`);
  const services = new Map(await Promise.all(names.filter(isService).map(load)));
  if (waitForEnv) Object.assign(process.env, (await once(process, 'message'))[0]);
  await serveAndExit(services);
}
