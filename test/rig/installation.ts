import { randomBytes } from 'node:crypto';
import kafkajs from 'kafkajs';
import pg from 'pg';
import { CARTWIRE_BIN } from '../../apps/cli/src/local/paths.js';
import { freePort } from '../../apps/cli/src/local/ports.js';
import { forkServices } from '../../apps/cli/src/local/fork-services.js';
import { execute, type Executed, type ExecuteOptions } from './execute.js';
import { call, type Reply } from './http.js';

export type { Reply };

type Env = Record<string, string>;

/** Jest's workers have it, from environment.js. The benchmarks do not. */
const { migrateInWorker } = globalThis as { migrateInWorker?: (env: Env) => Promise<void> };

const READY_MS = 120_000;
const ALL_SERVICES = ['ingest', 'fanout', 'delivery', 'audit', 'api'];

export interface InstallOptions {
  env?: Env;
  brokers?: string[];
  /** A server on which a fresh database is made. */
  databaseUrl?: string;
  /** False leaves the topics and tables to the test. */
  migrate?: boolean;
  /** The version to begin with, if not today's. See `buildReleased`. */
  bin?: string;
}

export interface Served {
  pid: number;
  logs: string[];
  /** Where the process answers `/healthz`, `/readyz` and `/metrics`. */
  opsPort: number;
  exited: Promise<number | null>;
  /** SIGTERM. Gives the exit code. */
  stop(): Promise<number | null>;
  kill(): Promise<unknown>;
}

/** This process's environment, without the developer's own Cartwire variables. */
export const cleanEnv = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(CARTWIRE_|OTEL_|NODE_ENV$)/.test(name)));

async function onServer(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** One installation of Cartwire, with its own topics, database and ports. */
export class Installation {
  /** The version that `serve` and `cli` run. */
  bin = CARTWIRE_BIN;
  /** What `serve` gives Node.js. */
  nodeFlags: string[] = [];
  readonly apiUrl: string;
  readonly ingestUrl: string;
  readonly token: string;
  readonly databaseUrl: string;
  private readonly pool: pg.Pool;
  private readonly kills: (() => Promise<unknown>)[] = [];

  constructor(
    readonly env: Env,
    readonly brokers: string[],
    private readonly dropDatabase: () => Promise<void>,
  ) {
    this.apiUrl = `http://127.0.0.1:${env.CARTWIRE_API_PORT}`;
    this.ingestUrl = `http://127.0.0.1:${env.CARTWIRE_INGEST_PORT}`;
    this.token = env.CARTWIRE_ADMIN_TOKEN!;
    this.databaseUrl = env.CARTWIRE_DATABASE_URL!;
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    this.pool = new pg.Pool({ connectionString: this.databaseUrl, max: 4, types }).on('error', () => undefined);
  }

  /** Under jest, today's code runs from the bundle that bundle.js has made of it. */
  private get script(): string {
    return (this.bin === CARTWIRE_BIN && process.env.CARTWIRE_TEST_BUNDLE) || this.bin;
  }

  /** Forks `cartwire serve` and waits until it is ready. `CARTWIRE_TEST_LOGS=1` shows its output. */
  async serve(names: readonly string[] = ALL_SERVICES, more: Env = {}): Promise<Served> {
    const env = { ...cleanEnv(), ...this.env, ...more };
    const logs: string[] = [];
    const onLine = (line: string) => {
      logs.push(line);
      if (process.env.CARTWIRE_TEST_LOGS) process.stderr.write(`${line}\n`);
    };
    const forked = forkServices(names, { env, bin: this.script, nodeFlags: this.nodeFlags, onLine });
    const kill = () => forked.end('SIGKILL');
    this.kills.push(kill);
    const deadline = setTimeout(kill, READY_MS);
    const { opsPort } = await forked.ready
      .finally(() => clearTimeout(deadline))
      .catch((error: Error) => {
        throw new Error(`${error.message}:\n${logs.join('\n')}`);
      });
    return {
      pid: forked.child.pid!,
      logs,
      opsPort: opsPort ?? Number(names.includes('api') ? env.CARTWIRE_API_PORT : env.CARTWIRE_INGEST_PORT),
      exited: forked.exited,
      stop: () => forked.end('SIGTERM'),
      kill,
    };
  }

  api(method: string, path: string, body?: unknown, token: string | null = this.token, headers?: Env): Promise<Reply> {
    return call(method, this.apiUrl + path, body, token, headers);
  }

  publish(body: unknown, options: { token?: string | null; headers?: Env } = {}): Promise<Reply> {
    const { token = this.token, headers } = options;
    return call('POST', `${this.ingestUrl}/ingest/events`, body, token, headers);
  }

  async sql<Row = pg.QueryResultRow>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.pool.query(text, values)).rows as Row[];
  }

  topic(name: string): string {
    return `${this.env.CARTWIRE_TOPIC_PREFIX}.${name}`;
  }

  cli(args: string[], options: ExecuteOptions = {}): Promise<Executed> {
    const env = { ...cleanEnv(), ...this.env, ...options.env };
    return execute(process.execPath, [this.script, ...args], { ...options, env });
  }

  /** Runs today's code from now on, beginning with its migrations. Processes that are running stay as they are. */
  async upgrade(): Promise<void> {
    this.bin = CARTWIRE_BIN;
    await this.migrate();
  }

  async migrate(): Promise<void> {
    const { code, stdout, stderr } = await this.cli(['migrate']);
    if (code !== 0) throw new Error(`cartwire migrate failed:\n${stdout}${stderr}`);
  }

  /** Ends its processes, and drops its topics and database if their servers still run. */
  async stop(): Promise<void> {
    await Promise.all(this.kills.map((kill) => kill()));
    await this.pool.end();
    await Promise.allSettled([this.dropTopics(), this.dropDatabase()]);
  }

  private async dropTopics(): Promise<void> {
    const { brokers } = this;
    const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING, retry: { retries: 0 } }).admin();
    try {
      await admin.connect();
      await admin.deleteTopics({
        topics: (await admin.listTopics()).filter((name) => name.startsWith(this.topic(''))),
      });
    } finally {
      await admin.disconnect();
    }
  }
}

export async function install(options: InstallOptions = {}): Promise<Installation> {
  const brokers = options.brokers ?? process.env.CARTWIRE_TEST_KAFKA_BROKERS?.split(',');
  const server = options.databaseUrl ?? process.env.CARTWIRE_TEST_DATABASE_URL;
  if (!brokers || !server) throw new Error('Call startSharedServers() first, or pass brokers and databaseUrl.');
  const name = `t${randomBytes(5).toString('hex')}`;
  await onServer(server, `CREATE DATABASE ${name}`);
  const env = {
    CARTWIRE_HOST: '127.0.0.1',
    CARTWIRE_API_PORT: String(await freePort()),
    CARTWIRE_INGEST_PORT: String(await freePort()),
    CARTWIRE_ADMIN_TOKEN: randomBytes(24).toString('hex'),
    CARTWIRE_ENCRYPTION_KEY: randomBytes(24).toString('hex'),
    CARTWIRE_ALLOWED_NETWORKS: '127.0.0.0/8,::1/128',
    CARTWIRE_KAFKA_BROKERS: brokers.join(),
    CARTWIRE_KAFKA_PARTITIONS: '4',
    CARTWIRE_DATABASE_URL: Object.assign(new URL(server), { pathname: name }).href,
    CARTWIRE_TOPIC_PREFIX: name,
    // No scheduled check comes between the requests that a test expects at its shop.
    CARTWIRE_SHOP_CHECK_SECONDS: '86400',
    ...options.env,
  };
  const installation = new Installation(env, brokers, () => onServer(server, `DROP DATABASE ${name} WITH (FORCE)`));
  installation.bin = options.bin ?? CARTWIRE_BIN;
  if (options.migrate === false) return installation;
  // Loading `cartwire migrate` takes over a second, so today's code on the shared servers is migrated without it.
  const needsProcess = options.bin ?? options.brokers ?? options.databaseUrl;
  const migrating = migrateInWorker && !needsProcess ? migrateInWorker(env) : installation.migrate();
  await migrating.catch(async (error: unknown) => {
    await installation.stop();
    throw error;
  });
  return installation;
}
