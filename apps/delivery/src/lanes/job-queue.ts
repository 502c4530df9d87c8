import Denque from 'denque';
import { bytesOf, type Job } from '../jobs/job.js';

/**
 * The jobs that wait in one lane. Those from the backlog go before new ones, but not before direct jobs, which
 * are only admitted while rows do not wait long.
 */
export class JobQueue {
  bytes = 0;
  bytesFromBacklog = 0;
  private readonly backlogJobs = new Denque<Job>();
  private readonly newJobs = new Denque<Job>();

  /** `total` counts the bytes that wait in all lanes together. */
  constructor(private readonly total: { bytes: number }) {}

  get length(): number {
    return this.backlogJobs.length + this.newJobs.length;
  }

  get fromBacklog(): number {
    return this.backlogJobs.length;
  }

  get next(): Job | undefined {
    return this.nextSide.peekFront();
  }

  /** When the job that has waited longest was queued. */
  get oldestAt(): number {
    return Math.min(this.backlogJobs.peekFront()?.queuedAt ?? Infinity, this.newJobs.peekFront()?.queuedAt ?? Infinity);
  }

  /** As {@link oldestAt}, but a job from the backlog has been waiting since its event came. */
  get waitingSince(): number {
    return Math.min(this.oldestAt, this.backlogJobs.peekFront()?.event.accepted_at ?? Infinity);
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
    for (const side of [this.backlogJobs, this.newJobs])
      while ((side.peekFront()?.queuedAt ?? Infinity) < time) yield this.count(side.shift()!, side, -1);
  }

  /** An ordered job among the new ones came as a direct job, though it may have its row by now. */
  private get nextSide(): Denque<Job> {
    return this.backlogJobs.isEmpty() || this.newJobs.peekFront()?.state.ordered ? this.newJobs : this.backlogJobs;
  }

  private sideOf(job: Job): Denque<Job> {
    return job.row ? this.backlogJobs : this.newJobs;
  }

  /** A direct job can get its row while it waits, so it is counted by the side that it is on. */
  private count(job: Job, side: Denque<Job>, sign: 1 | -1): Job {
    const bytes = sign * bytesOf(job);
    this.bytes += bytes;
    if (side === this.backlogJobs) this.bytesFromBacklog += bytes;
    this.total.bytes += bytes;
    return job;
  }
}
