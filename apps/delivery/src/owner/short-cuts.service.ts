import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Settings } from '#database';
import { deferred, offerShortCuts, type ShortCut } from '#runtime';
import { Backpressure } from '../lanes/backpressure.service.js';
import { Lanes } from '../lanes/lanes.service.js';
import { Leases } from '../ownership/leases.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Settler } from '../settling/settler.service.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { copyBodies, PendingCommit, taskOf, type Task } from '../tasks/task.js';
import { Drainer } from './drainer.service.js';
import { LogCheck } from './log-check.service.js';

/** Jobs and recoveries wait for fanout's commits, so no task holds one up for longer than this. */
const COMMIT_WITHIN_MS = 2000;

/**
 * Takes new deliveries from a fanout in the same process, if this process owns their endpoint and the receiver is
 * prompt. That spares a healthy delivery a trip through Kafka. Its task holds up fanout's commit, as another holds up
 * that of its record on `deliveries`. One that takes too long is leased instead, as at a hand-over.
 */
@Injectable()
export class ShortCuts {
  constructor(
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly leases: Leases,
    private readonly logCheck: LogCheck,
    private readonly tasks: OpenTasks,
    private readonly lanes: Lanes,
    private readonly backpressure: Backpressure,
    private readonly settler: Settler,
    private readonly drainer: Drainer,
  ) {
    offerShortCuts((handingOver) => this.open(handingOver));
  }

  private open(handingOver: AbortSignal): ShortCut {
    const released = deferred();
    let started: Task[] = [];
    let hasLapsed = handingOver.aborted;
    const lapse = () => {
      hasLapsed = true;
      this.lease(started);
    };
    const timer = setTimeout(lapse, COMMIT_WITHIN_MS).unref();
    handingOver.addEventListener('abort', lapse);
    // It waits for the end of the batch, and for each task.
    const commit = new PendingCommit(1, () => {
      clearTimeout(timer);
      handingOver.removeEventListener('abort', lapse);
      started = [];
      released.resolve();
    });
    return {
      take: (deliveries) => (hasLapsed ? deliveries : this.start(deliveries, commit, started)),
      room: () => this.backpressure.room(handingOver),
      close: () => {
        commit.done();
        return released.promise;
      },
    };
  }

  /** Adds the tasks that it starts to `started`, and gives the other deliveries back. */
  private start(deliveries: readonly Delivery[], commit: PendingCommit, started: Task[]): readonly Delivery[] {
    if (!this.drainer.takesWork || this.settler.full) return deliveries;
    const now = Date.now();
    const taken: Delivery[] = [];
    const others: Delivery[] = [];
    for (const delivery of deliveries) (this.canGoAtOnce(delivery, now) ? taken : others).push(delivery);
    if (taken.length === 0) return others;
    copyBodies(taken);
    commit.add(taken.length);
    const tasks = taken.map((delivery) => taskOf(delivery, commit, now));
    for (const task of tasks) {
      this.tasks.open(task);
      this.backpressure.count(task);
      started.push(task);
    }
    this.lanes.add(tasks);
    return others;
  }

  /** One that needs a question to Postgres first goes through the topic, whose reader asks it. */
  private canGoAtOnce(delivery: Delivery, now: number): boolean {
    const { endpoint_id, settings_version } = delivery;
    if (settings_version !== this.settings.version || this.logCheck.mayBeWithdrawn(delivery)) return false;
    const lane = this.ownership.owns(endpoint_id) ? this.lanes.of(endpoint_id) : undefined;
    return lane !== undefined && lane.roomWithin(COMMIT_WITHIN_MS / 2, now) > 0;
  }

  /** Should this process die, with or without these leases in Postgres, the deliveries are recovered from the log. */
  private lease(tasks: readonly Task[]): void {
    const open = tasks.filter(({ pendingCommit }) => pendingCommit);
    // Only a hand-over tells of requests. After a crash, the next owner would wait out their longest timeout.
    this.leases.acquireLater(open, new Set());
    for (const task of open) this.tasks.releaseRecord(task);
  }
}
