import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, Postings, type Queryable, type Transaction } from '#database';
import { Timers } from '#runtime';
import { batchOf, type IndexBatch } from './index-batch.js';
import { extentOf, toMergeWith } from './merging.js';
import {
  addSegment,
  changedSegment,
  openSegments,
  takeChanges,
  takePostings,
  tryLockIndex,
} from './segments.repository.js';
import { areLogged, eventsAfter, eventsAt, readProgress } from './unindexed.repository.js';
import { WrittenBatches } from './written-batches.service.js';

const EVERY_MS = 1000;

/**
 * Keeps the search index, by following the log in Postgres. So writing the log never waits for it, and a log from
 * before the index, a restored one and one that a crash interrupted are all caught up in the same way.
 */
@Injectable()
export class Indexer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();
  /** Those of the segment that is being written. */
  private readonly postings = new Postings();

  constructor(
    private readonly database: Database,
    private readonly written: WrittenBatches,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('index the log', EVERY_MS, async () => {
      while (!this.timers.stopped && (await this.step()));
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  /** Says whether more is waiting. */
  async step(): Promise<boolean> {
    const seen = await readProgress(this.database);
    if (seen.indexed >= seen.head && !seen.changes) return false;
    return this.database.transaction(async (transaction) => {
      if (!(await tryLockIndex(transaction))) return false;
      // Another process may have had its turn meanwhile.
      const { head, indexed, changes } = await readProgress(transaction);
      const batches = indexed < head ? await this.batchesAfter(transaction, indexed) : [];
      if (batches.length > 0) await this.addBatches(transaction, batches);
      const hasRewritten = changes && (await this.indexChangedEvents(transaction));
      return hasRewritten || (batches.at(-1)?.last_seq ?? head) < seen.head;
    });
  }

  private async batchesAfter(transaction: Queryable, indexed: number): Promise<IndexBatch[]> {
    const written = await this.written.takeAfter(indexed);
    if (written.length > 0 && (await areLogged(transaction, written))) return written;
    const events = await eventsAfter(transaction, indexed);
    return events.length > 0 ? [await batchOf(events)] : [];
  }

  private async addBatches(transaction: Transaction, batches: IndexBatch[]): Promise<void> {
    const merged = toMergeWith(await openSegments(transaction), extentOf(batches));
    const extent = extentOf([...merged, ...batches]);
    this.postings.clear(extent.size);
    await takePostings(transaction, merged, this.postings);
    for (const batch of batches) this.postings.addAll(batch.postings);
    await addSegment(transaction, extent, this.postings);
  }

  /** Rewrites one segment, and says whether there was one. This is how the terms of an erased event leave the index. */
  private async indexChangedEvents(transaction: Transaction): Promise<boolean> {
    const segment = await changedSegment(transaction);
    if (!segment) return false;
    const changed = new Set((await takeChanges(transaction, segment)).filter((seq) => seq >= segment.first_seq));
    this.postings.clear(segment.size);
    await takePostings(transaction, [segment], this.postings, changed);
    for await (const events of eventsAt(transaction, [...changed]))
      this.postings.addAll((await batchOf(events)).postings);
    await addSegment(transaction, segment, this.postings);
    return true;
  }
}
