import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { keyOf, type Job } from '../jobs/job.js';
import { OpenJobs } from '../jobs/open-jobs.service.js';
import { addLeases, removeLeases, renewLeases, SHORT_HOLDER } from './leases.repository.js';

const RENEW_MS = 2000;

type Requests = Pick<ReadonlySet<Job>, 'has'>;

/**
 * A lease lets a process finish a job after the partition has gone to another, so that a hand-over waits for no
 * receiver. The new owner leaves a leased delivery alone. If the holder dies, the lease runs out: a row of the backlog
 * is then taken again, and any other delivery is recovered from the log.
 *
 * Calls that write must not overlap.
 */
@Injectable()
export class Leases {
  readonly holder = randomUUID();
  readonly shortHolder = this.holder.slice(0, SHORT_HOLDER);
  private readonly leased = new Set<Job>();
  /** The leases that Postgres does not have yet, and whether each stands for a request. */
  private readonly unwritten = new Map<Job, boolean>();
  private closed: Job[] = [];
  private renewAt = 0;

  constructor(
    private readonly database: Database,
    jobs: OpenJobs,
  ) {
    jobs.onClose((job) => {
      if (this.leased.size === 0 || !this.leased.delete(job)) return;
      this.unwritten.delete(job);
      this.closed.push(job);
    });
  }

  get hasUnwrittenLeases(): boolean {
    return this.unwritten.size > 0;
  }

  get hasRemovals(): boolean {
    return this.closed.length > 0;
  }

  /** `requests` has one job of each request in flight. */
  async acquire(jobs: readonly Job[], requests: Requests): Promise<void> {
    this.acquireLater(jobs, requests);
    await this.writeNew();
  }

  /** For a time when Postgres is away. The first {@link write} that reaches it stores these leases. */
  acquireLater(jobs: readonly Job[], requests: Requests): void {
    for (const job of jobs) {
      this.leased.add(job);
      this.unwritten.set(job, requests.has(job));
    }
  }

  /** Gives up the leases of jobs that have closed, and keeps the others alive. */
  async write(): Promise<void> {
    const closed = this.closed.slice();
    if (closed.length > 0) await removeLeases(this.database, this.holder, closed.map(keyOf));
    this.closed = this.closed.slice(closed.length);
    // After the removals, since a job that has closed and a new one can be of the same delivery.
    await this.writeNew();
    if (this.leased.size === 0 || Date.now() < this.renewAt) return;
    await renewLeases(this.database, this.holder);
    this.renewAt = Date.now() + RENEW_MS;
  }

  private async writeNew(): Promise<void> {
    const unwritten = [...this.unwritten];
    if (unwritten.length === 0) return;
    const leases = unwritten.map(([job, is_request]) => ({ ...keyOf(job), is_request }));
    await addLeases(this.database, this.holder, leases);
    for (const [job] of unwritten) this.unwritten.delete(job);
  }
}
