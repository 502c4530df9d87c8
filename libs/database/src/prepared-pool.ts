import type pg from 'pg';

/** A plan that was made for a nearly empty table may not suit it a moment later. */
const PLAN_MS = 1000;

export interface Statement {
  text: string;
  values?: unknown[];
}

/**
 * Runs the statements that events wait for. Each is parsed once for a connection and seldom planned, and all of a
 * transaction are sent together: a process that is busy takes long to come back for a further round trip.
 */
export class PreparedPool {
  private readonly names = new Map<string, string>();
  private readonly plannedAt = new WeakMap<pg.PoolClient, number>();

  /** `pool` must be in pipeline mode. */
  constructor(private readonly pool: pg.Pool) {}

  /** `text` must be one of few, as every connection keeps it. */
  async rows<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    const [result] = await this.send([{ text, values }]);
    return result!.rows as Row[];
  }

  /** Gives the rows of the last statement. */
  async transaction<Row = unknown>(statements: readonly Statement[]): Promise<Row[]> {
    const results = await this.send([{ text: 'BEGIN' }, ...statements, { text: 'COMMIT' }]);
    return results.at(-2)!.rows as Row[];
  }

  private async send(statements: readonly Statement[]): Promise<pg.QueryResult[]> {
    const client = await this.pool.connect();
    const { stream } = client.connection;
    let failed = true;
    try {
      stream.cork();
      const discarded = this.discardOldPlans(client);
      const sent = statements.map(({ text, values }) => client.query({ name: this.nameOf(text), text, values }));
      stream.uncork();
      const [results] = await Promise.all([Promise.all(sent), discarded]);
      failed = false;
      return results;
    } finally {
      // The statements behind one that failed are still under way.
      client.release(failed);
    }
  }

  private discardOldPlans(client: pg.PoolClient): Promise<unknown> | undefined {
    const now = performance.now();
    if (now - (this.plannedAt.get(client) ?? -Infinity) < PLAN_MS) return undefined;
    this.plannedAt.set(client, now);
    return client.query('DISCARD PLANS');
  }

  private nameOf(text: string): string {
    if (!this.names.has(text)) this.names.set(text, `statement-${this.names.size}`);
    return this.names.get(text)!;
  }
}
