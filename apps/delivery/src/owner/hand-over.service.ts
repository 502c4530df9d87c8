import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Settings } from '#database';
import type { AssignedPartition } from '#kafka';
import { within } from '#runtime';
import { LogStatus } from '../backlog/log-status.service.js';
import { Health } from '../health/health.service.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { Dispatcher } from '../lanes/dispatcher.service.js';
import { Lanes } from '../lanes/lanes.service.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Leases } from '../ownership/leases.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Drainer } from './drainer.service.js';
import { LeftRequests } from './left-requests.service.js';
import { Reviewer } from './reviewer.service.js';

/** How long a hand-over waits for Postgres. */
export const WRITE_MS = 3000;
/** Without Postgres no lease shows which rows are being sent, so prompt requests get this long to end first. */
const PROMPT_MS = 200;

/**
 * Gives partitions up and takes them over. Whatever is open is leased, and its records are committed at once.
 * Requests run on through the rebalance, and waiting tasks stay in their lanes if their partition comes back.
 */
@Injectable()
export class HandOver implements OnModuleDestroy {
  /** Resolves once the latest assignment is taken up. */
  ready: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly leases: Leases,
    private readonly earlierOwners: EarlierOwners,
    private readonly leftRequests: LeftRequests,
    private readonly logStatus: LogStatus,
    private readonly tasks: OpenTasks,
    private readonly lanes: Lanes,
    private readonly dispatcher: Dispatcher,
    private readonly health: Health,
    private readonly drainer: Drainer,
    private readonly reviewer: Reviewer,
  ) {}

  takeOver(partitions: readonly AssignedPartition[]): void {
    // The settings of an endpoint that comes from elsewhere may have changed while it had no owner.
    this.reviewer.retryFaulted([...this.settings.endpoints.keys()].filter((id) => this.ownership.hasLost(id)));
    this.ownership.partitions = new Set(partitions.map(({ partition }) => partition));
    this.earlierOwners.readNotes(partitions);
    this.ready = this.learnFromLastOwners().then(() => {
      this.ownership.sending = true;
      this.lanes.recheck();
      this.drainer.surveySoon();
    });
  }

  async giveUp(): Promise<void> {
    await this.ready;
    this.ownership.sending = false;
    const leased = this.settings.reachable && (await this.leaseOpenTasks());
    if (!leased) await this.leaseLater();
    this.earlierOwners.writeNotes(this.leftRequests.list(leased));
  }

  /** Takes the note of a record, in which an earlier owner tells how many of its requests are left. */
  learnOfEnds(note: string | undefined): void {
    if (note && this.earlierOwners.readEnds(note)) this.lanes.pump();
  }

  /** The process has left its group by now, so nobody waits for this. */
  async onModuleDestroy(): Promise<void> {
    this.ownership.partitions = new Set();
    this.holdWaitingTasks();
    while (this.dispatcher.requests.size > 0) await sleep(5);
    await this.leftRequests.stop();
    const written = async () => {
      for (const deadline = Date.now() + WRITE_MS; this.tasks.all.size > 0 && Date.now() < deadline;) await sleep(5);
      await Promise.all([this.drainer.flush(), this.health.flush()]);
    };
    await within(2 * WRITE_MS, written()).catch(() => undefined);
    await this.drainer.stop();
  }

  private async learnFromLastOwners(): Promise<void> {
    if (!this.settings.reachable) return this.drainer.expectLateLeases();
    const laneOf = (endpointId: string) => (this.ownership.hasLost(endpointId) ? undefined : this.lanes.of(endpointId));
    const learning = this.earlierOwners.readLeases().then(() => this.health.restore(laneOf));
    await within(WRITE_MS, Promise.all([learning, this.logStatus.firstCheck])).catch(() =>
      this.drainer.expectLateLeases(),
    );
  }

  private leaseOpenTasks(): Promise<boolean> {
    const lease = async () => {
      const open = [...this.tasks.all];
      await this.leases.acquire(open, this.dispatcher.requests);
      for (const task of open) this.tasks.releaseRecord(task);
    };
    return within(WRITE_MS, this.drainer.flush(lease)).then(
      () => true,
      () => false,
    );
  }

  /** The leases follow once Postgres is back. A new owner leaves time for that before it takes from the backlog. */
  private async leaseLater(): Promise<void> {
    const { requests } = this.dispatcher;
    for (const deadline = Date.now() + PROMPT_MS; requests.size > 0 && Date.now() < deadline;) await sleep(5);
    this.holdWaitingTasks();
    const inFlight = [...this.tasks.all].filter(({ settled }) => !settled);
    this.leases.acquireLater(inFlight, requests);
    for (const task of inFlight) this.tasks.releaseRecord(task);
  }

  private holdWaitingTasks(): void {
    for (const lane of this.dispatcher.busy) lane.holdAll('handover');
  }
}
