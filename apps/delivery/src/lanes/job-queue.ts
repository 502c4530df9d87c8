import Denque from 'denque';
import { bytesOf, type Job } from '../jobs/job.js';

/**
 * The jobs that wait in one lane. Those from the backlog go before new ones, but not before direct jobs, which
 * are only admitted while rows do not wait long.
 */
export class JobQueue {
  bytes = 0;
  bytesFromBacklog = 0;
  private readonly held = new Denque<Job>();
  private readonly fresh = new Denque<Job>();

  /** `total` counts the bytes that wait in all lanes together. */
  constructor(private readonly total: { bytes: number }) {}

  get length(): number {
    return this.held.length + this.fresh.length;
  }

  get fromBacklog(): number {
    return this.held.length;
  }

  get next(): Job | undefined {
    return this.nextSide.peekFront();
  }

  /** When the job that has waited longest was queued. */
  get oldestAt(): number {
    return Math.min(this.held.peekFront()?.queuedAt ?? Infinity, this.fresh.peekFront()?.queuedAt ?? Infinity);
  }

  /** As {@link oldestAt}, but a job from the backlog has been waiting since its event came. */
  get waitingSince(): number {
    return Math.min(this.oldestAt, this.held.peekFront()?.event.accepted_at ?? Infinity);
  }

  push(job: Job): void {
    const side = this.sideOf(job);
    side.push(this.count(job, side, 1));
  }

  /** Puts jobs back at the front, in their order. */
  restore(jobs: readonly Job[]): void {
    for (const job of jobs.toReversed()) {
      const side = this.sideOf(job);
      side.unshift(this.count(job, side, 1));
    }
  }

  shift(): Job {
    const side = this.nextSide;
    return this.count(side.shift()!, side, -1);
  }

  /** Takes out the jobs that were queued before a time. */
  *takeOlder(time: number): Iterable<Job> {
    for (const side of [this.held, this.fresh])
      while ((side.peekFront()?.queuedAt ?? Infinity) < time) yield this.count(side.shift()!, side, -1);
  }

  /** An ordered job on the fresh side came as a direct job, though it may have its row by now. */
  private get nextSide(): Denque<Job> {
    return this.held.isEmpty() || this.fresh.peekFront()?.state.ordered ? this.fresh : this.held;
  }

  private sideOf(job: Job): Denque<Job> {
    return job.row ? this.held : this.fresh;
  }

  /** A direct job can get its row while it waits, so it is counted by the side that it is on. */
  private count(job: Job, side: Denque<Job>, sign: 1 | -1): Job {
    const bytes = sign * bytesOf(job);
    this.bytes += bytes;
    if (side === this.held) this.bytesFromBacklog += bytes;
    this.total.bytes += bytes;
    return job;
  }
}
