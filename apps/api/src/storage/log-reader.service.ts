import { Injectable } from '@nestjs/common';
import { Database, type Queryable } from '#database';

/**
 * A month of partitions makes a query that reads fifty rows look costly to the planner. Starting
 * workers for it would take many times longer than running it.
 */
const QUERY_LIMITS = `SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL statement_timeout = '20s'`;

/** Runs a request's queries on the log. */
@Injectable()
export class LogReader implements Queryable {
  constructor(private readonly database: Database) {}

  rows<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.database.transaction(async (transaction) => {
      await transaction.rows(QUERY_LIMITS);
      return transaction.rows<Row>(text, values);
    });
  }
}
