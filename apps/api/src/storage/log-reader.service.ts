import { Injectable } from '@nestjs/common';
import { Database, type Queryable } from '#database';
import { HEAD_OF_LOG } from './log.js';

/**
 * A month of partitions makes a query that reads fifty rows look costly to the planner. Starting
 * workers for it would take many times longer than running it.
 */
const QUERY_LIMITS = `SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL statement_timeout = '20s'`;

/** Runs a request's queries on the log. */
@Injectable()
export class LogReader implements Queryable {
  constructor(private readonly database: Database) {}

  /** Its plan is kept, since planning for every day of the log takes three times as long as the answer. */
  async head(): Promise<number> {
    return (await this.database.lookUp<{ head: number }>('head-of-log', HEAD_OF_LOG)).head;
  }

  rows<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.database.transaction(async (transaction) => {
      await transaction.rows(QUERY_LIMITS);
      return transaction.rows<Row>(text, values);
    });
  }
}
