import Denque from 'denque';
import { bytesOf, type Task } from '../tasks/task.js';

/**
 * The tasks that wait in one lane. Those from the backlog go before new ones, but not before direct tasks, which
 * are only admitted while rows do not wait long.
 */
export class TaskQueue {
  bytes = 0;
  bytesFromBacklog = 0;
  private readonly backlogTasks = new Denque<Task>();
  private readonly newTasks = new Denque<Task>();

  /** `total` counts the bytes that wait in all lanes together. */
  constructor(private readonly total: { bytes: number }) {}

  get length(): number {
    return this.backlogTasks.length + this.newTasks.length;
  }

  get fromBacklog(): number {
    return this.backlogTasks.length;
  }

  get next(): Task | undefined {
    return this.nextSide.peekFront();
  }

  /** When the task that has waited longest was queued. */
  get oldestAt(): number {
    return Math.min(
      this.backlogTasks.peekFront()?.queuedAt ?? Infinity,
      this.newTasks.peekFront()?.queuedAt ?? Infinity,
    );
  }

  /** As {@link oldestAt}, but a task from the backlog has been waiting since its event came. */
  get waitingSince(): number {
    return Math.min(this.oldestAt, this.backlogTasks.peekFront()?.event.accepted_at ?? Infinity);
  }

  push(task: Task): void {
    const side = this.sideOf(task);
    side.push(this.count(task, side, 1));
  }

  /** Puts tasks back at the front, in their order. */
  restore(tasks: readonly Task[]): void {
    for (const task of tasks.toReversed()) {
      const side = this.sideOf(task);
      side.unshift(this.count(task, side, 1));
    }
  }

  shift(): Task {
    const side = this.nextSide;
    return this.count(side.shift()!, side, -1);
  }

  /** Takes out the tasks that were queued before a time. */
  *takeOlder(time: number): Iterable<Task> {
    for (const side of [this.backlogTasks, this.newTasks])
      while ((side.peekFront()?.queuedAt ?? Infinity) < time) yield this.count(side.shift()!, side, -1);
  }

  /** An ordered task among the new ones came as a direct task, though it may have its row by now. */
  private get nextSide(): Denque<Task> {
    return this.backlogTasks.isEmpty() || this.newTasks.peekFront()?.state.ordered ? this.newTasks : this.backlogTasks;
  }

  private sideOf(task: Task): Denque<Task> {
    return task.row ? this.backlogTasks : this.newTasks;
  }

  /** A direct task can get its row while it waits, so it is counted by the side that it is on. */
  private count(task: Task, side: Denque<Task>, sign: 1 | -1): Task {
    const bytes = sign * bytesOf(task);
    this.bytes += bytes;
    if (side === this.backlogTasks) this.bytesFromBacklog += bytes;
    this.total.bytes += bytes;
    return task;
  }
}
