// What the search index costs the path of deliveries, from the counters of the processes that keep it.
import { readFileSync } from 'node:fs';
import { Indexer } from '../apps/audit/src/search/indexer.service.js';
import { WrittenBatches } from '../apps/audit/src/search/written-batches.service.js';
import { writeEvents } from '../apps/audit/src/projection/events.repository.js';
import { eventIdFor, writeEnvelope, type MatchedEvent } from '#contracts';
import { Database } from '#database';
import type { Config } from '#runtime';
import type { Installation } from '../test/rig/index.js';
import { orderMaker } from './load/orders.js';

/** A second's events at the full rate. */
const ROUND = 5000;

export interface Cost {
  /** For one event. */
  audit_us: number;
  postgres_us: number;
  bytes: number;
}

/** One connection, so that one process of Postgres does all the work. That server must be on this machine. */
async function measured<Result>(cw: Installation, work: (meter: Meter) => Promise<Result>): Promise<Result> {
  const database = new Database({ databaseUrl: cw.databaseUrl, databasePoolSize: 1 } as Config);
  try {
    const [backend] = await database.rows<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    return await work(new Meter(database, backend!.pid));
  } finally {
    await database.onApplicationShutdown();
  }
}

class Meter {
  readonly written = new WrittenBatches();
  private readonly spent = { search: { audit: 0, postgres: 0 }, events: { audit: 0, postgres: 0 } };

  constructor(
    readonly database: Database,
    private readonly backend: number,
  ) {}

  async count<Result>(part: 'search' | 'events', work: () => Result | Promise<Result>): Promise<Result> {
    const postgresUs = () => parseInt(readFileSync(`/proc/${this.backend}/schedstat`, 'utf8')) / 1000;
    const [audit, postgres] = [process.cpuUsage(), postgresUs()];
    const result = await work();
    const { user, system } = process.cpuUsage(audit);
    this.spent[part].audit += user + system;
    this.spent[part].postgres += postgresUs() - postgres;
    return result;
  }

  index(): Promise<void> {
    const indexer = new Indexer(this.database, this.written);
    return this.count('search', async () => {
      while (await indexer.step());
    });
  }

  /** The bytes are those that stay once a vacuum has freed the pages of merged segments. */
  async cost(part: 'search' | 'events', events: number): Promise<Cost> {
    if (part === 'search') await this.database.rows('VACUUM FULL search_pages');
    const [size] = await this.database.rows<{ bytes: number }>(
      `SELECT sum(pg_total_relation_size(oid))::bigint AS bytes FROM pg_class WHERE relkind = 'r' AND relname ~ $1`,
      [`^${part}_`],
    );
    const { audit, postgres } = this.spent[part];
    return { audit_us: audit / events, postgres_us: postgres / events, bytes: size!.bytes / events };
  }
}

/** Indexes a log that has no index, as after an upgrade. */
export const indexWholeLog = (cw: Installation, events: number): Promise<Cost> =>
  measured(cw, async (meter) => {
    await meter.index();
    return meter.cost('search', events);
  });

/** Logs the orders of the rates' benchmark into an empty log, and indexes them as audit does at the full rate. */
export const costAtFullRate = (cw: Installation, count: number): Promise<Record<'log' | 'index', Cost>> =>
  measured(cw, async (meter) => {
    const order = orderMaker(1024);
    const eventOf = (n: number): MatchedEvent => {
      const [type, store_id, created_at] = ['order.placed', `store-${n % 10}`, new Date().toISOString()];
      const id = eventIdFor(store_id, type);
      const body = writeEnvelope({ id, type, schema_version: 1, store_id, created_at }, `{"object":${order(n)}}`);
      const place = { accepted_at: Date.now(), partition: 0, offset: n, traceparent: `00-${'1'.repeat(49)}-00` };
      const event = { id, type, store_id, entity: `${store_id}/order/${n}`, body, ...place };
      return { event, created_at, fingerprint: n, endpoint_ids: [`ep_${String(n % 10).repeat(16)}`] };
    };
    await cw.sql(`SELECT ensure_log_day(current_date + days) FROM generate_series(-1, 1) days`);
    for (let first = 0; first < count; first += ROUND) {
      for (let from = first; from < first + ROUND; from += 1000) {
        const events = Array.from({ length: 1000 }, (_, index) => eventOf(from + index));
        const firstSeq = await meter.count('events', () => writeEvents(meter.database, events));
        await meter.count('search', () => meter.written.add(events, firstSeq!).then(() => meter.written.hashed));
      }
      await meter.index();
    }
    return { log: await meter.cost('events', count), index: await meter.cost('search', count) };
  });
