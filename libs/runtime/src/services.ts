import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Config } from './config.js';
import { addReadinessCheck, answerOps, readinessFaults } from './health.js';
import { listenOn } from './listen.js';
import { log } from './log.js';
import { startTelemetry } from './telemetry.js';
import { within } from './waiting.js';

/** In the order of an event's way, which is also the order in which they stop. */
export const SERVICES = ['ingest', 'fanout', 'delivery', 'audit', 'api'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** What each app's `start.ts` exports as `start`. */
export type StartService = (config: Config) => Promise<{ close(): Promise<void> }>;

/** Services get longer than the longest send to stop. After that, what is not committed is simply read again by the next owner. */
const DRAIN_MS = 40_000;

/**
 * Runs services in this process until SIGINT or SIGTERM, or until a parent that forked it is gone, then drains them.
 * Such a parent is sent `{ ready: true, opsPort }` once they are ready.
 */
export async function runServices(services: ReadonlyMap<ServiceName, StartService>, config: Config): Promise<void> {
  const names = SERVICES.filter((name) => services.has(name));
  // Objects here live for one round trip. V8 takes that for long life, makes them old, and then collects without pause.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // On a machine with memory to spare, V8 lets garbage grow to three times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=100');
  // By default it begins a whole young generation before that limit, which large events reach every second or two.
  setFlagsFromString('--incremental-marking-soft-trigger=90');
  log.level = config.logLevel;
  log.setBindings({ service: names.join('+') });
  const stopTelemetry = startTelemetry(`cartwire-${names.join('+')}`);

  let phase: string | undefined = 'starting';
  addReadinessCheck(() => phase);
  const stopped = new Promise<undefined>((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => resolve(undefined));
  });

  const hasPort = services.has('api') || services.has('ingest');
  const ops = createServer((request, response) => answerOps(request, response) || response.writeHead(404).end());
  const opsPort = hasPort ? undefined : await listenOn(ops, config, 'opsPort');

  const running = await Promise.race([Promise.all(names.map((name) => services.get(name)!(config))), stopped]);
  phase = undefined;
  void (async () => {
    while (readinessFaults().length > 0) await sleep(20);
    log.info({ ops_port: opsPort }, 'ready');
    if (process.connected) process.send?.({ ready: true, opsPort });
  })();

  await stopped;
  phase = 'stopping';
  log.info('draining');
  const drain = async () => {
    for (const service of running ?? []) await service.close();
  };
  await within(DRAIN_MS, drain());
  await stopTelemetry();
  log.info('stopped');
}
