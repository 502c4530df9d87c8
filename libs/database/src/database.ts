import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { CONFIG, describeError, log, type Config } from '#runtime';

/** A pool or one transaction. */
export interface Queryable {
  /** `name` has Postgres keep the parsed statement. */
  rows<Row = unknown>(text: string, values?: unknown[], name?: string): Promise<Row[]>;
}

const types = new pg.TypeOverrides();
// Our bigints are counts, offsets and sequences, all far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

export const connectionOptions = (config: Config): pg.ClientConfig => ({
  connectionString: config.databaseUrl,
  application_name: 'cartwire',
  connectionTimeoutMillis: 5000,
  // A server that vanishes without closing its sockets must not hold a caller for ever.
  query_timeout: 60_000,
  keepAlive: true,
  types,
});

/** Plain parameterised SQL, for the bulk paths. */
@Injectable()
export class Database implements Queryable, OnApplicationShutdown {
  private readonly pool: pg.Pool;

  constructor(@Inject(CONFIG) config: Config) {
    this.pool = new pg.Pool({ ...connectionOptions(config), max: config.databasePoolSize, idleTimeoutMillis: 60_000 });
    const lost = (error: Error) => log.debug({ error: describeError(error) }, 'lost a Postgres connection');
    this.pool.on('error', lost).on('connect', (client) => client.on('error', lost));
  }

  rows<Row = unknown>(text: string, values?: unknown[], name?: string): Promise<Row[]> {
    return queryable(this.pool).rows(text, values, name);
  }

  async transaction<Result>(work: (transaction: Queryable) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    let broken = false;
    try {
      await client.query('BEGIN');
      const result = await work(queryable(client));
      await client.query('COMMIT');
      return result;
    } catch (error) {
      await client.query('ROLLBACK').catch(() => (broken = true));
      throw error;
    } finally {
      client.release(broken);
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pool.end();
  }
}

const queryable = (client: pg.Pool | pg.PoolClient): Queryable => ({
  rows: async <Row>(text: string, values?: unknown[], name?: string) =>
    (await client.query({ text, values, name })).rows as Row[],
});
