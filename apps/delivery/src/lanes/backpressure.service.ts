import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { bytesOf, type Task } from '../tasks/task.js';
import { Lanes } from './lanes.service.js';

/** Reading pauses while prompt endpoints have this much queued, and the event loop is busy for this share of its time. */
const BUSY_BYTES = 8 << 20;
const BUSY_SHARE = 0.7;
const CHECK_EVERY_BYTES = BUSY_BYTES / 8;

/** Pauses reading while this process cannot keep up. A queue behind a slow receiver leaves it idle, and pauses nothing. */
@Injectable()
export class Backpressure {
  private addedSinceCheck = 0;

  constructor(private readonly lanes: Lanes) {}

  count(task: Task): void {
    this.addedSinceCheck += bytesOf(task);
  }

  /** Nothing while reading may go on, else a promise to wait for. */
  room(handingOver: AbortSignal): Promise<void> | undefined {
    if (this.addedSinceCheck < CHECK_EVERY_BYTES) return undefined;
    this.addedSinceCheck = 0;
    return this.untilCaughtUp(handingOver);
  }

  private async untilCaughtUp(handingOver: AbortSignal): Promise<void> {
    while (this.lanes.promptQueuesExceed(BUSY_BYTES) && !handingOver.aborted) {
      const before = performance.eventLoopUtilization();
      await sleep(5);
      if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) return;
    }
  }
}
