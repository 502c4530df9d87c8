import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Batcher } from '#runtime';
import type { Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { DirectTasks } from './direct-tasks.service.js';
import { changeRows } from './finishing.repository.js';

type Callback = () => Promise<void>;

/** A direct task has no row, unless another process has read its record again and stored it like this. */
const FIRST_ROW = { sequence: 0, ordered: true };

/** Stores the new states of rows that were taken from the backlog. A row stays as it was until its step is in Kafka. */
@Injectable()
export class RowWriter {
  private unwritten: Task[] = [];
  private readonly writes = new Batcher<Callback | void>(async (callbacks) => {
    await this.writeAll();
    for (const callback of callbacks) if (callback) await callback();
  });
  private readonly addListeners: (() => void)[] = [];
  private readonly promotionListeners: ((endpointId: string) => void)[] = [];

  constructor(
    private readonly database: Database,
    private readonly tasks: OpenTasks,
    private readonly direct: DirectTasks,
  ) {}

  /** Whether the change of a row is yet to be stored. Direct tasks that have ended do not count. */
  get hasUnwrittenRows(): boolean {
    return this.unwritten.some(({ row }) => row);
  }

  add(task: Task): void {
    if (!task.row && task.state.name !== 'ended') return this.direct.requireRow(task, () => this.add(task));
    if (task.state === task.row?.state) return this.tasks.close(task);
    this.unwritten.push(task);
    for (const listener of this.addListeners) listener();
  }

  onAdd(listener: () => void): void {
    this.addListeners.push(listener);
  }

  /** Calls back when an entity's next event may go, because the one before it has been stored as finished. */
  onPromotion(listener: (endpointId: string) => void): void {
    this.promotionListeners.push(listener);
  }

  /** Stores all rows that were added so far. Then `callback` runs, and no row is stored meanwhile. */
  write(callback?: Callback): Promise<void> {
    return this.writes.add(callback);
  }

  private async writeAll(): Promise<void> {
    const tasks = this.unwritten.slice();
    if (tasks.length === 0) return;
    const changes = tasks.map(({ endpointId, event, row, state, unfiltered }) => ({
      endpointId,
      eventId: event.id,
      entity: event.entity,
      from: row?.state ?? FIRST_ROW,
      to: state,
      unfiltered,
      directOffset: row ? undefined : event.offset,
    }));
    const promoted = await this.database.prepared.transaction<{ endpoint_id: string }>(changeRows(changes));
    this.unwritten = this.unwritten.slice(tasks.length);
    for (const task of tasks) this.tasks.close(task);
    for (const { endpoint_id } of promoted) for (const listener of this.promotionListeners) listener(endpoint_id);
  }
}
