import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { keyOf, type Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { addLeases, removeLeases, renewLeases, SHORT_HOLDER } from './leases.repository.js';

const RENEW_MS = 2000;

type Requests = Pick<ReadonlySet<Task>, 'has'>;

/**
 * A lease lets a process finish a task after the partition has gone to another, so that a hand-over waits for no
 * receiver. The new owner leaves a leased delivery alone. If the holder dies, the lease runs out: a row of the backlog
 * is then taken again, and any other delivery is recovered from the log.
 *
 * Calls that write must not overlap.
 */
@Injectable()
export class Leases {
  readonly holder = randomUUID();
  readonly shortHolder = this.holder.slice(0, SHORT_HOLDER);
  private readonly leased = new Set<Task>();
  /** The leases that Postgres does not have yet, and whether each stands for a request. */
  private readonly unwritten = new Map<Task, boolean>();
  private closed: Task[] = [];
  private renewAt = 0;

  constructor(
    private readonly database: Database,
    tasks: OpenTasks,
  ) {
    tasks.onClose((task) => {
      if (this.leased.size === 0 || !this.leased.delete(task)) return;
      this.unwritten.delete(task);
      this.closed.push(task);
    });
  }

  get hasUnwrittenLeases(): boolean {
    return this.unwritten.size > 0;
  }

  get hasRemovals(): boolean {
    return this.closed.length > 0;
  }

  /** `requests` has one task of each request in flight. */
  async acquire(tasks: readonly Task[], requests: Requests): Promise<void> {
    this.acquireLater(tasks, requests);
    await this.writeNew();
  }

  /** The next {@link write} that reaches Postgres stores these leases. */
  acquireLater(tasks: readonly Task[], requests: Requests): void {
    for (const task of tasks) {
      this.leased.add(task);
      this.unwritten.set(task, requests.has(task));
    }
  }

  /** Gives up the leases of tasks that have closed, and keeps the others alive. */
  async write(): Promise<void> {
    const closed = this.closed.slice();
    if (closed.length > 0) await removeLeases(this.database, this.holder, closed.map(keyOf));
    this.closed = this.closed.slice(closed.length);
    // After the removals, since a task that has closed and a new one can be of the same delivery.
    await this.writeNew();
    if (this.leased.size === 0 || Date.now() < this.renewAt) return;
    await renewLeases(this.database, this.holder);
    this.renewAt = Date.now() + RENEW_MS;
  }

  private async writeNew(): Promise<void> {
    const unwritten = [...this.unwritten];
    if (unwritten.length === 0) return;
    const leases = unwritten.map(([task, is_request]) => ({ ...keyOf(task), is_request }));
    await addLeases(this.database, this.holder, leases);
    for (const [task] of unwritten) this.unwritten.delete(task);
  }
}
