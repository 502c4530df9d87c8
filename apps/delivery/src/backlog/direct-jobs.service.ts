import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Database } from '#database';
import { deferred, type Deferred } from '#runtime';
import { bytesOf, directJobOf, entityKeyOf, isDirect, PendingCommit, type Job } from '../jobs/job.js';
import { OpenJobs } from '../jobs/open-jobs.service.js';
import type { DeliveryState } from '../state/delivery-state.js';
import { readPlaces } from './direct.repository.js';
import { holdDeliveries } from './holding.repository.js';
import { insertsOf } from './inserts.js';

/** A direct job keeps its record of `held` from being committed, so it gets its row after this long. */
export const DIRECT_MS = 2000;

/** What the row of a direct job is made from, and what waits for it. */
interface UnstoredRow {
  job: Job;
  delivery: Delivery;
  state: DeliveryState;
  /** When it is to be stored, if it is still open. */
  storeAt: number;
  commit: PendingCommit;
  durable: Deferred;
  onStored: (() => void) | undefined;
}

/**
 * The jobs of ordered deliveries that are sent ahead of their row in the backlog. Most are delivered within moments and
 * never get one. The others are stored, and are from then on like jobs that were taken from the backlog.
 *
 * Postgres knows nothing of a direct job. So it must be stored before any other row of its entity is added, and before
 * another process can own its endpoint or read its record. If Postgres is away then, the next reader of the record adds
 * the row, and the hand-over's note keeps the new owner from sending it meanwhile.
 */
@Injectable()
export class DirectJobs {
  bytes = 0;
  private readonly byEntity = new Map<string, UnstoredRow>();

  constructor(
    private readonly database: Database,
    private readonly jobs: OpenJobs,
  ) {
    jobs.onClose((job) => isDirect(job) && this.forget(job));
  }

  /** Whether a direct job of this delivery's entity is open. */
  hasEntityOf({ endpoint_id, event }: Delivery): boolean {
    return this.byEntity.has(entityKeyOf(endpoint_id, event));
  }

  /** Each delivery must be of another entity. `durable` resolves once each has its row, or has ended without one. */
  open(deliveries: readonly Delivery[]): { jobs: Job[]; durable: Promise<void> } {
    const durable = deferred();
    const commit = new PendingCommit(deliveries.length, durable.resolve);
    const now = Date.now();
    const jobs = deliveries.map((delivery) => {
      const job = directJobOf(delivery, now);
      const row = { job, delivery, state: job.state, storeAt: now + DIRECT_MS, commit, durable, onStored: undefined };
      this.byEntity.set(entityKeyOf(job.endpointId, job.event), row);
      this.bytes += bytesOf(job);
      this.jobs.open(job);
      return job;
    });
    return { jobs, durable: durable.promise };
  }

  /** Has the next {@link storeMarked} store these jobs. */
  markForStoring(isWanted: (job: Job) => boolean = () => true): void {
    for (const row of this.byEntity.values()) if (isWanted(row.job)) row.storeAt = 0;
  }

  /** As {@link markForStoring}, for one job whose outcome has to be written to its row. */
  requireRow(job: Job, onStored: () => void): void {
    Object.assign(this.byEntity.get(entityKeyOf(job.endpointId, job.event))!, { storeAt: 0, onStored });
  }

  get anyMarked(): boolean {
    return this.marked().length > 0;
  }

  /** No rows may be taken or written while this runs. */
  async storeMarked(): Promise<void> {
    const marked = this.marked();
    for (const { deliveries } of insertsOf(marked.map(({ delivery }) => delivery))) {
      await holdDeliveries(this.database, deliveries);
      const places = await readPlaces(this.database.prepared, deliveries);
      for (const [index, { job, state, onStored }] of marked.splice(0, places.length).entries()) {
        this.jobs.giveRow(job, { place: places[index]!, state });
        this.forget(job);
        onStored?.();
      }
    }
  }

  /** Leaves the records of all open jobs uncommitted, for the next reader of their partitions. The jobs go on. */
  abandonRecords(): void {
    for (const { durable } of this.byEntity.values()) durable.reject(new Error('the job could not be stored'));
  }

  /** A job that has been open for {@link DIRECT_MS} counts as marked too. */
  private marked(): UnstoredRow[] {
    const now = Date.now();
    const marked: UnstoredRow[] = [];
    for (const row of this.byEntity.values()) if (row.storeAt <= now) marked.push(row);
    return marked;
  }

  private forget(job: Job): void {
    const key = entityKeyOf(job.endpointId, job.event);
    this.byEntity.get(key)!.commit.done();
    this.byEntity.delete(key);
    this.bytes -= bytesOf(job);
  }
}
