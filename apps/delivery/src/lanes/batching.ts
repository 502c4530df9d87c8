import type { Endpoint } from '#contracts';
import type { Job } from '../jobs/job.js';
import { BATCH_FRAME_BYTES } from '../sending/request.js';
import type { JobQueue } from './job-queue.js';

/** How long the smaller batches that a 413 asked for are kept. */
const SHRUNK_MS = 60_000;

type BatchOptions = Endpoint['batch'];

/** Which of a lane's jobs go in the next request. Without options, one job does. */
export class Batching {
  private shrunk = { events: Infinity, until: 0 };

  maxEvents(options: BatchOptions, now: number): number {
    return Math.min(options?.max_events ?? 1, now < this.shrunk.until ? this.shrunk.events : Infinity);
  }

  shrink(options: BatchOptions, refusedEvents: number, now: number): void {
    const events = Math.min(this.maxEvents(options, now), Math.ceil(refusedEvents / 2));
    this.shrunk = { events, until: now + SHRUNK_MS };
  }

  readyAt(options: BatchOptions, queue: JobQueue, now: number): number {
    if (!options || queue.length >= this.maxEvents(options, now) || queue.bytes >= options.max_bytes) return 0;
    return queue.waitingSince + options.max_wait_ms;
  }

  take(options: BatchOptions, queue: JobQueue, available: number, now: number): Job[] {
    const jobs = [queue.shift()];
    if (!options) return jobs;
    let room = options.max_bytes - BATCH_FRAME_BYTES - jobs[0]!.event.body.length;
    while (jobs.length < Math.min(available, this.maxEvents(options, now))) {
      room -= queue.next!.event.body.length + 1;
      if (room < 0) break;
      jobs.push(queue.shift());
    }
    return jobs;
  }
}
