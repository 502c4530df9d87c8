import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readConfig, SetupError, variableOf, type Config } from '../setup.js';
import { endLeftoverKafka, startKafka } from './kafka.js';
import type { Lifetime } from './lifetime.js';
import { livePid, recordPid } from './pid-file.js';
import { claimPort } from './ports.js';
import { endLeftoverPostgres, startPostgres } from './postgres.js';
import { progress } from './run.js';
import { endLeftoverServices, LOCK_FILE, ServiceProcess } from './service-process.js';
import { ADDRESSES_FILE, environmentOf, completeEnvironment, type StackEnvironment } from './stack-environment.js';
import { endAllTethered } from './tether.js';

/** The services of each process. They stop in this order. Beside delivery, fanout needs no topic to reach it. */
const PROCESSES = [['ingest'], ['fanout', 'delivery'], ['audit', 'api']];

const RESTART_MS = 1000;

interface Restartable {
  readonly exited: Promise<unknown>;
  start(): Promise<unknown>;
}

async function keepRunning(name: string, part: Restartable, lifetime: Lifetime): Promise<void> {
  for (;;) {
    await part.exited;
    if (lifetime.ending) return;
    progress(`${name} ended unexpectedly. Starting it again…`);
    await sleep(RESTART_MS);
    if (!lifetime.ending) await part.start().catch((error: Error) => progress(error.message));
  }
}

/** Takes the data folder for this process, and ends what a killed run has left on it. */
async function takeOver(dir: string, lifetime: Lifetime): Promise<void> {
  const lock = join(dir, LOCK_FILE);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    const owner = livePid(lock);
    if (owner) throw new Error(`it is in use by process ${owner}`);
    recordPid(lock, process.pid);
  } catch (error) {
    throw new SetupError(`Cannot use ${dir}: ${(error as Error).message}. ${variableOf('dataDir')} names the folder.`);
  }
  lifetime.atEnd(() => endAllTethered().then(() => rmSync(lock, { force: true })));
  await Promise.all([
    endLeftoverKafka(join(dir, 'kafka')),
    endLeftoverPostgres(join(dir, 'postgres')),
    endLeftoverServices(dir),
  ]);
}

/** Starts the servers whose address is not given, and gives the variables that name them. */
async function startServers(config: Config, dir: string, lifetime: Lifetime): Promise<Record<string, string>> {
  const port = (key: 'localKafkaPort' | 'localPostgresPort') => claimPort(config[key], variableOf(key));
  const kafkaPort = config.kafkaBrokers ? undefined : await port('localKafkaPort');
  const postgresPort = config.databaseUrl ? undefined : await port('localPostgresPort');
  const start = async <Started>(name: string, port: number | undefined, begin: () => Promise<Started>) => {
    if (!port) return undefined;
    progress(`Starting ${name} on port ${port}…`);
    return begin();
  };
  const [kafka, postgres] = await Promise.all([
    start('Kafka', kafkaPort, () => startKafka({ dir: join(dir, 'kafka'), port: kafkaPort })),
    start('PostgreSQL', postgresPort, () => startPostgres({ dir: join(dir, 'postgres'), port: postgresPort })),
  ]);
  if (kafka) void keepRunning('Kafka', kafka.nodes[0]!, lifetime);
  if (postgres) void keepRunning('PostgreSQL', postgres, lifetime);
  return environmentOf({
    ...(kafka && { kafkaBrokers: kafka.brokers.join() }),
    ...(postgres && { databaseUrl: postgres.url }),
  });
}

export interface Stack extends StackEnvironment {
  config: Config;
  dir: string;
}

/** Starts a whole installation on this machine, and keeps it running to the end of `lifetime`. */
export async function startStack(given: NodeJS.ProcessEnv, lifetime: Lifetime): Promise<Stack> {
  const dir = resolve(readConfig(given).dataDir);
  await takeOver(dir, lifetime);
  const environment = await completeEnvironment(given, dir);
  const { env, ...addresses } = environment;
  writeFileSync(join(dir, ADDRESSES_FILE), JSON.stringify(addresses));
  lifetime.atEnd(() => rmSync(join(dir, ADDRESSES_FILE), { force: true }));

  const processes = PROCESSES.map((names) => new ServiceProcess(names, env, dir));
  lifetime.atEnd(async () => {
    progress('Stopping…');
    for (const services of processes) await services.stop();
  });
  const [servers, { migrateAll }] = await Promise.all([
    startServers(readConfig(env), dir, lifetime),
    import('../commands/migrate.command.js'),
  ]);
  // The waiting processes hold this same object, and are sent it below.
  Object.assign(env, servers);
  const config = readConfig(env);

  progress('Setting up topics and tables…');
  await migrateAll(config);
  progress('Starting the services…');
  await Promise.all(processes.map((services) => services.sendEnvironment()));
  for (const services of processes) void keepRunning(`The process of ${services.names.join(', ')}`, services, lifetime);
  return { ...environment, config, dir };
}
