import { Injectable } from '@nestjs/common';
import type { Job } from './job.js';

/** Every job from the moment that it is read until its outcome is durable. */
@Injectable()
export class OpenJobs {
  readonly all = new Set<Job>();
  /** The `place` of each of their rows in the backlog, so that no row is taken a second time. */
  readonly places = new Set<number>();
  private readonly listeners: ((job: Job) => void)[] = [];

  open(job: Job): void {
    this.all.add(job);
    if (job.row) this.places.add(job.row.place);
  }

  close(job: Job): void {
    this.all.delete(job);
    if (job.row) this.places.delete(job.row.place);
    this.releaseRecord(job);
    for (const listener of this.listeners) listener(job);
  }

  /** Lets the record that a job came in be committed. */
  releaseRecord(job: Job): void {
    job.pendingCommit?.done();
    job.pendingCommit = undefined;
  }

  onClose(listener: (job: Job) => void): void {
    this.listeners.push(listener);
  }
}
