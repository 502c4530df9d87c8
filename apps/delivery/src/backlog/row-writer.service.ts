import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Batcher } from '#runtime';
import type { Job } from '../jobs/job.js';
import { OpenJobs } from '../jobs/open-jobs.service.js';
import { changeRows } from './finishing.repository.js';

type Task = () => Promise<void>;

/** Stores the new states of rows that were taken from the backlog. A row stays as it was until its step is in Kafka. */
@Injectable()
export class RowWriter {
  private unwritten: Job[] = [];
  private readonly writes = new Batcher<Task | void>(async (tasks) => {
    await this.writeAll();
    for (const task of tasks) if (task) await task();
  });
  private readonly listeners: (() => void)[] = [];

  constructor(
    private readonly database: Database,
    private readonly jobs: OpenJobs,
  ) {}

  add(job: Job): void {
    if (job.state === job.row!.state) return this.jobs.close(job);
    this.unwritten.push(job);
    for (const listener of this.listeners) listener();
  }

  onAdd(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Stores all rows that were added so far. Then `task` runs, and no row is stored meanwhile. */
  write(task?: Task): Promise<void> {
    return this.writes.add(task);
  }

  private async writeAll(): Promise<void> {
    const jobs = this.unwritten.slice();
    if (jobs.length === 0) return;
    const changes = jobs.map(({ endpointId, event, row, state, unfiltered }) => ({
      endpointId,
      eventId: event.id,
      entity: event.entity,
      from: row!.state,
      to: state,
      unfiltered,
    }));
    await this.database.prepared.transaction(changeRows(changes));
    this.unwritten = this.unwritten.slice(jobs.length);
    for (const job of jobs) this.jobs.close(job);
  }
}
