import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Database } from '#database';
import { deferred, type Deferred } from '#runtime';
import { bytesOf, directTaskOf, entityKeyOf, isDirect, PendingCommit, type Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import type { DeliveryState } from '../state/delivery-state.js';
import { readPlaces } from './direct.repository.js';
import { holdDeliveries } from './holding.repository.js';
import { insertsOf } from './inserts.js';

/** A direct task keeps its record of `held` from being committed, so it gets its row after this long. */
export const DIRECT_MS = 2000;

/** What the row of a direct task is made from, and what waits for it. */
interface UnstoredRow {
  task: Task;
  delivery: Delivery;
  state: DeliveryState;
  /** When it is to be stored, if it is still open. */
  storeAt: number;
  commit: PendingCommit;
  durable: Deferred;
  onStored: (() => void) | undefined;
}

/**
 * The tasks of ordered deliveries that are sent ahead of their row in the backlog. Most are delivered within moments and
 * never get one. The others are stored, and are from then on like tasks that were taken from the backlog.
 *
 * Postgres knows nothing of a direct task. So it must be stored before any other row of its entity is added, and before
 * another process can own its endpoint or read its record. If Postgres is away then, the next reader of the record adds
 * the row, and the hand-over's note keeps the new owner from sending it meanwhile.
 */
@Injectable()
export class DirectTasks {
  bytes = 0;
  private readonly byEntity = new Map<string, UnstoredRow>();

  constructor(
    private readonly database: Database,
    private readonly tasks: OpenTasks,
  ) {
    tasks.onClose((task) => isDirect(task) && this.forget(task));
  }

  /** Whether a direct task of this delivery's entity is open. */
  hasEntityOf({ endpoint_id, event }: Delivery): boolean {
    return this.byEntity.has(entityKeyOf(endpoint_id, event));
  }

  /** Each delivery must be of another entity. `durable` resolves once each has its row, or has ended without one. */
  open(deliveries: readonly Delivery[]): { tasks: Task[]; durable: Promise<void> } {
    const durable = deferred();
    const commit = new PendingCommit(deliveries.length, durable.resolve);
    const now = Date.now();
    const tasks = deliveries.map((delivery) => {
      const task = directTaskOf(delivery, now);
      const row = { task, delivery, state: task.state, storeAt: now + DIRECT_MS, commit, durable, onStored: undefined };
      this.byEntity.set(entityKeyOf(task.endpointId, task.event), row);
      this.bytes += bytesOf(task);
      this.tasks.open(task);
      return task;
    });
    return { tasks, durable: durable.promise };
  }

  /** Has the next {@link storeMarked} store these tasks. */
  markForStoring(isWanted: (task: Task) => boolean = () => true): void {
    for (const row of this.byEntity.values()) if (isWanted(row.task)) row.storeAt = 0;
  }

  /** As {@link markForStoring}, for one task whose outcome has to be written to its row. */
  requireRow(task: Task, onStored: () => void): void {
    Object.assign(this.byEntity.get(entityKeyOf(task.endpointId, task.event))!, { storeAt: 0, onStored });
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
      for (const [index, { task, state, onStored }] of marked.splice(0, places.length).entries()) {
        this.tasks.giveRow(task, { place: places[index]!, state });
        this.forget(task);
        onStored?.();
      }
    }
  }

  /** Leaves the records of all open tasks uncommitted, for the next reader of their partitions. The tasks go on. */
  abandonRecords(): void {
    for (const { durable } of this.byEntity.values()) durable.reject(new Error('the task could not be stored'));
  }

  /** A task that has been open for {@link DIRECT_MS} counts as marked too. */
  private marked(): UnstoredRow[] {
    const now = Date.now();
    const marked: UnstoredRow[] = [];
    for (const row of this.byEntity.values()) if (row.storeAt <= now) marked.push(row);
    return marked;
  }

  private forget(task: Task): void {
    const key = entityKeyOf(task.endpointId, task.event);
    this.byEntity.get(key)!.commit.done();
    this.byEntity.delete(key);
    this.bytes -= bytesOf(task);
  }
}
