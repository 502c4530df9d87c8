import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Batcher } from '#runtime';
import type { Job } from '../jobs/job.js';
import { OpenJobs } from '../jobs/open-jobs.service.js';
import { DirectJobs } from './direct-jobs.service.js';
import { changeRows } from './finishing.repository.js';

type Task = () => Promise<void>;

/** A direct job has no row, unless another process has read its record again and stored it like this. */
const FIRST_ROW = { sequence: 0, ordered: true };

/** Stores the new states of rows that were taken from the backlog. A row stays as it was until its step is in Kafka. */
@Injectable()
export class RowWriter {
  private unwritten: Job[] = [];
  private readonly writes = new Batcher<Task | void>(async (tasks) => {
    await this.writeAll();
    for (const task of tasks) if (task) await task();
  });
  private readonly addListeners: (() => void)[] = [];
  private readonly promotionListeners: ((endpointId: string) => void)[] = [];

  constructor(
    private readonly database: Database,
    private readonly jobs: OpenJobs,
    private readonly direct: DirectJobs,
  ) {}

  /** Whether the change of a row is yet to be stored. Direct jobs that have ended do not count. */
  get hasUnwrittenRows(): boolean {
    return this.unwritten.some(({ row }) => row);
  }

  add(job: Job): void {
    if (!job.row && job.state.name !== 'ended') return this.direct.requireRow(job, () => this.add(job));
    if (job.state === job.row?.state) return this.jobs.close(job);
    this.unwritten.push(job);
    for (const listener of this.addListeners) listener();
  }

  onAdd(listener: () => void): void {
    this.addListeners.push(listener);
  }

  /** Calls back when an entity's next event may go, because the one before it has been stored as finished. */
  onPromotion(listener: (endpointId: string) => void): void {
    this.promotionListeners.push(listener);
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
      from: row?.state ?? FIRST_ROW,
      to: state,
      unfiltered,
      directOffset: row ? undefined : event.offset,
    }));
    const promoted = await this.database.prepared.transaction<{ endpoint_id: string }>(changeRows(changes));
    this.unwritten = this.unwritten.slice(jobs.length);
    for (const job of jobs) this.jobs.close(job);
    for (const { endpoint_id } of promoted) for (const listener of this.promotionListeners) listener(endpoint_id);
  }
}
