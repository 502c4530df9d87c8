import { Injectable } from '@nestjs/common';
import { entityKeyOf, isDirect, type Job } from './job.js';

/** Every job from the moment that it is read until its outcome is durable. */
@Injectable()
export class OpenJobs {
  readonly all = new Set<Job>();
  /** The `place` of each of their rows in the backlog, so that no row is taken a second time. */
  readonly places = new Set<number>();
  /** The entity of each direct job. Another process may add rows for it, and those must not be taken either. */
  readonly directEntities = new Set<string>();
  private readonly listeners: ((job: Job) => void)[] = [];

  open(job: Job): void {
    this.all.add(job);
    if (job.row) this.places.add(job.row.place);
    if (isDirect(job)) this.directEntities.add(entityKeyOf(job.endpointId, job.event));
  }

  /** A direct job has been stored, and is from now on like one that was taken from the backlog. */
  giveRow(job: Job, row: NonNullable<Job['row']>): void {
    this.directEntities.delete(entityKeyOf(job.endpointId, job.event));
    job.row = row;
    this.places.add(row.place);
  }

  close(job: Job): void {
    this.all.delete(job);
    if (job.row) this.places.delete(job.row.place);
    if (isDirect(job)) this.directEntities.delete(entityKeyOf(job.endpointId, job.event));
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
