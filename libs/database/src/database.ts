import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import { CONFIG, describeError, log, type Config } from '#runtime';
import { readCopiedRows, type CopyRows } from './copy.js';
import { PreparedPool } from './prepared-pool.js';

/** A pool or one transaction. */
export interface Queryable {
  rows<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]>;
}

export interface Transaction extends Queryable {
  copy(rows: CopyRows): Promise<void>;
  /** As {@link Database.binaryRows}. */
  binaryRows(select: string): Promise<Buffer[][]>;
}

/** Postgres's error code for a row whose key exists already. */
export const UNIQUE_VIOLATION = '23505';

const types = new pg.TypeOverrides();
// Our bigints are counts, offsets and sequences, all far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

export const connectionOptions = (config: Config): pg.ClientConfig => ({
  connectionString: config.databaseUrl,
  application_name: 'cartwire',
  connectionTimeoutMillis: 5000,
  // A server that vanishes without closing its sockets must not block a caller for ever.
  query_timeout: 60_000,
  keepAlive: true,
  types,
});

/** Postgres compresses a body of over 2 KB, and its default method costs more than the rest of the insert. */
const USE_LZ4 = `SELECT set_config(name, 'lz4', false) FROM pg_settings
  WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)`;

/** A plan that is kept must use the index, even if it was made while its table was still small. */
const KEEP_PLANS = 'SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan';

function openPool(config: Config, options: pg.PoolConfig, sessionSql = ''): pg.Pool {
  const lost = (error: Error) => log.debug({ error: describeError(error) }, 'lost a Postgres connection');
  // Bulk statements have large estimates, and compiling one would take longer than running it.
  const onConnect = (client: pg.ClientBase): unknown =>
    client.on('error', lost).query(`SET jit = off; ${USE_LZ4}; ${sessionSql}`);
  return new pg.Pool({ ...connectionOptions(config), ...options, idleTimeoutMillis: 60_000, onConnect }).on(
    'error',
    lost,
  );
}

/** Plain parameterised SQL, for the bulk paths. */
@Injectable()
export class Database implements Queryable, OnApplicationShutdown {
  readonly prepared: PreparedPool;
  private readonly pool: pg.Pool;
  private readonly lookups: pg.Pool;
  private readonly pipelines: pg.Pool;

  constructor(@Inject(CONFIG) config: Config) {
    this.pool = openPool(config, { max: config.databasePoolSize });
    this.lookups = openPool(config, { max: 2 }, KEEP_PLANS);
    this.pipelines = openPool(config, { max: 4, pipeline: true }, KEEP_PLANS);
    this.prepared = new PreparedPool(this.pipelines);
  }

  /** A small question that is asked for every batch or search. It is planned once, and never queues behind bulk work. */
  async lookUp<Row>(name: string, text: string, values: unknown[] = []): Promise<Row> {
    return (await this.lookups.query({ name, text, values })).rows[0] as Row;
  }

  rows<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    return queryable(this.pool).rows(text, values);
  }

  /** The rows of a query without parameters, as Postgres stores their values. From `rows`, bytes would travel as hex. */
  async binaryRows(select: string): Promise<Buffer[][]> {
    const client = await this.pool.connect();
    let failed = true;
    try {
      const rows = await copyOut(client, select);
      failed = false;
      return rows;
    } finally {
      client.release(failed);
    }
  }

  async transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    let broken = false;
    // A late answer to a COPY that has timed out would throw in the driver, and end the process.
    const afterFailedCopy = (error: unknown) => {
      broken = !(error instanceof pg.DatabaseError);
      throw error;
    };
    try {
      await client.query('BEGIN');
      const result = await work({
        ...queryable(client),
        copy: (rows) => copy(client, rows).catch(afterFailedCopy),
        binaryRows: (select) => copyOut(client, select).catch(afterFailedCopy),
      });
      await client.query('COMMIT');
      return result;
    } catch (error) {
      if (!broken)
        await client.query('ROLLBACK').catch(() => {
          broken = true;
        });
      throw error;
    } finally {
      client.release(broken);
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.pool.end(), this.lookups.end(), this.pipelines.end()]);
  }
}

async function copy(client: pg.PoolClient, rows: CopyRows): Promise<void> {
  const stream = client.query(copyFrom(rows.statement));
  await finished(stream.end(rows.finish()));
  rows.release();
}

async function copyOut(client: pg.PoolClient, select: string): Promise<Buffer[][]> {
  const stream: Readable & { callback?: () => void } = client.query(
    copyTo(`COPY (${select}) TO STDOUT (FORMAT binary)`),
  );
  const chunks: Buffer[] = [];
  try {
    // `finished` leaves its listeners on, and so also takes the further error of a connection that is then closed.
    await finished(stream.on('data', (chunk: Buffer) => chunks.push(chunk)));
    return readCopiedRows(Buffer.concat(chunks));
  } finally {
    // This stops the driver's `query_timeout`, which the stream leaves running.
    stream.callback?.();
  }
}

const queryable = (client: pg.Pool | pg.PoolClient): Queryable => ({
  rows: async <Row>(text: string, values?: unknown[]) => (await client.query(text, values)).rows as Row[],
});
