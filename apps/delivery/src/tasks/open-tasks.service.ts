import { Injectable } from '@nestjs/common';
import { entityKeyOf, isDirect, type Task } from './task.js';

/** Every task from the moment that it is read until its outcome is durable. */
@Injectable()
export class OpenTasks {
  readonly all = new Set<Task>();
  /** The `place` of each of their rows in the backlog, so that no row is taken a second time. */
  readonly places = new Set<number>();
  /** The entity of each direct task. Another process may add rows for it, and those must not be taken either. */
  readonly directEntities = new Set<string>();
  private readonly listeners: ((task: Task) => void)[] = [];

  open(task: Task): void {
    this.all.add(task);
    if (task.row) this.places.add(task.row.place);
    if (isDirect(task)) this.directEntities.add(entityKeyOf(task.endpointId, task.event));
  }

  /** A direct task has been stored, and is from now on like one that was taken from the backlog. */
  giveRow(task: Task, row: NonNullable<Task['row']>): void {
    this.directEntities.delete(entityKeyOf(task.endpointId, task.event));
    task.row = row;
    this.places.add(row.place);
  }

  close(task: Task): void {
    this.all.delete(task);
    if (task.row) this.places.delete(task.row.place);
    if (isDirect(task)) this.directEntities.delete(entityKeyOf(task.endpointId, task.event));
    this.releaseRecord(task);
    for (const listener of this.listeners) listener(task);
  }

  /** Lets the record that a task came in be committed. */
  releaseRecord(task: Task): void {
    task.pendingCommit?.done();
    task.pendingCommit = undefined;
  }

  onClose(listener: (task: Task) => void): void {
    this.listeners.push(listener);
  }
}
