import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Settings } from '#database';
import { deferred, offerShortCuts, within, type ShortCut } from '#runtime';
import { Backpressure } from '../lanes/backpressure.service.js';
import { Lanes } from '../lanes/lanes.service.js';
import { Leases } from '../ownership/leases.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Settler } from '../settling/settler.service.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { copyBodies, PendingCommit, taskOf } from '../tasks/task.js';
import { Drainer } from './drainer.service.js';
import { WRITE_MS } from './hand-over.service.js';
import { LogCheck } from './log-check.service.js';

/** A task holds up fanout's commit, so a lane takes only as many as it is likely to finish within this time. */
const LIKELY_MS = 1000;

/**
 * Takes new deliveries from a fanout in the same process, if this process owns their endpoint and the receiver is
 * prompt. That spares a healthy delivery a trip through Kafka. The event's record takes the place of one on
 * `deliveries`: it is committed once the task's outcome is durable, or the task is leased for a hand-over.
 */
@Injectable()
export class ShortCuts {
  /** A batch keeps no list of its tasks, or one request that hangs would keep all their bodies in memory. */
  private readonly fanoutCommits = new WeakSet<PendingCommit>();
  private watchedSignal: AbortSignal | undefined;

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
    // The batches of one assignment share their signal.
    if (handingOver !== this.watchedSignal)
      handingOver.addEventListener('abort', () => void this.releaseFanoutCommits());
    this.watchedSignal = handingOver;
    const released = deferred();
    // It waits for the end of the batch, and for each task.
    const commit = new PendingCommit(1, released.resolve);
    this.fanoutCommits.add(commit);
    return {
      take: (deliveries) => (handingOver.aborted ? deliveries : this.start(deliveries, commit)),
      room: () => this.backpressure.room(handingOver),
      close: () => commit.done(),
      released: released.promise,
    };
  }

  private start(deliveries: readonly Delivery[], commit: PendingCommit): readonly Delivery[] {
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
    }
    this.lanes.add(tasks);
    return others;
  }

  /** One that needs a question to Postgres first goes through the topic, whose reader asks it. */
  private canGoAtOnce(delivery: Delivery, now: number): boolean {
    const { endpoint_id, settings_version } = delivery;
    if (settings_version !== this.settings.version || this.logCheck.mayBeWithdrawn(delivery)) return false;
    const lane = this.ownership.owns(endpoint_id) ? this.lanes.of(endpoint_id) : undefined;
    // Tasks come here one event at a time, which would cut batches short.
    return lane !== undefined && !lane.endpoint.batch && lane.roomWithin(LIKELY_MS, now) > 0;
  }

  /** Without Postgres, the leases follow once it is back. An outcome that is on its way to Kafka is waited for. */
  private async releaseFanoutCommits(): Promise<void> {
    const open = [...this.tasks.all].filter(
      ({ pendingCommit }) => pendingCommit && this.fanoutCommits.has(pendingCommit),
    );
    if (open.length === 0) return;
    // Requests matter only to an endpoint's next owner, and this service's own hand-over marks them.
    this.leases.acquireLater(open, new Set());
    if (this.settings.reachable) await within(WRITE_MS, this.drainer.flush()).catch(() => undefined);
    for (const task of open) if (!task.settled) this.tasks.releaseRecord(task);
  }
}
