import type { Endpoint } from '#contracts';
import type { Task } from '../tasks/task.js';
import { BATCH_FRAME_BYTES } from '../sending/request.js';
import type { TaskQueue } from './task-queue.js';

/** How long the smaller batches that a 413 asked for are kept. */
const SHRUNK_MS = 60_000;

type BatchOptions = Endpoint['batch'];

/** Which of a lane's tasks go in the next request. Without options, one task does. */
export class Batching {
  private shrunk = { events: Infinity, until: 0 };

  maxEvents(options: BatchOptions, now: number): number {
    return Math.min(options?.max_events ?? 1, now < this.shrunk.until ? this.shrunk.events : Infinity);
  }

  shrink(options: BatchOptions, refusedEvents: number, now: number): void {
    const events = Math.min(this.maxEvents(options, now), Math.ceil(refusedEvents / 2));
    this.shrunk = { events, until: now + SHRUNK_MS };
  }

  readyAt(options: BatchOptions, queue: TaskQueue, now: number): number {
    if (!options || queue.length >= this.maxEvents(options, now) || queue.bytes >= options.max_bytes) return 0;
    return queue.waitingSince + options.max_wait_ms;
  }

  take(options: BatchOptions, queue: TaskQueue, available: number, now: number): Task[] {
    const tasks = [queue.shift()];
    if (!options) return tasks;
    let room = options.max_bytes - BATCH_FRAME_BYTES - tasks[0]!.event.body.length;
    while (tasks.length < Math.min(available, this.maxEvents(options, now))) {
      room -= queue.next!.event.body.length + 1;
      if (room < 0) break;
      tasks.push(queue.shift());
    }
    return tasks;
  }
}
