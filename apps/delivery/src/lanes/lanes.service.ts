import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Endpoint, HoldReason } from '#contracts';
import { Settings } from '#database';
import { meter } from '#runtime';
import { TakenRows } from '../backlog/taken-rows.service.js';
import { Health } from '../health/health.service.js';
import { Courier } from '../sending/courier.service.js';
import { outcomeOf } from '../sending/outcome.js';
import { Settler } from '../sending/settler.service.js';
import { JobQueue } from './job-queue.js';
import { isFromBacklog, type Job } from './job.js';
import { Lane, type LaneOutlet } from './lane.js';
import { Ownership } from './ownership.service.js';

/** What all lanes together may keep waiting in memory. */
const BUDGET_BYTES = 64 << 20;
const TICK_MS = 100;

/** The lanes of this process, and what joins them to the settings, the courier and the settler. */
@Injectable()
export class Lanes implements LaneOutlet, OnModuleInit, OnModuleDestroy {
  readonly waiting = { bytes: 0 };
  private readonly lanes = new Map<string, Lane>();
  private readonly busy = new Set<Lane>();
  private inFlight = 0;
  private ticks: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly courier: Courier,
    private readonly settler: Settler,
    private readonly rows: TakenRows,
    private readonly health: Health,
  ) {
    meter()
      .createObservableGauge('cartwire.requests.in_flight', {
        description: 'Requests that receivers have not answered yet',
      })
      .addCallback((result) => result.observe(this.inFlight));
  }

  onModuleInit(): void {
    this.settings.onChange((changed) => this.applySettings(changed));
    this.ticks = setInterval(() => this.overflow(), TICK_MS);
  }

  onModuleDestroy(): void {
    clearInterval(this.ticks);
  }

  get hasRoom(): boolean {
    return this.waiting.bytes < BUDGET_BYTES / 2;
  }

  /** Undefined for an endpoint that the settings do not have yet. */
  of(endpointId: string): Lane | undefined {
    let lane = this.lanes.get(endpointId);
    if (lane) return lane;
    const endpoint = this.settings.endpoints.get(endpointId);
    if (endpoint) this.lanes.set(endpointId, (lane = new Lane(endpoint, new JobQueue(this.waiting), this)));
    return lane;
  }

  add(jobs: readonly Job[]): void {
    const touched = new Set<Lane>();
    for (const job of jobs) {
      const lane = this.of(job.delivery.endpoint_id);
      if (!lane) this.hold(job, 'unknown_endpoint');
      else if (lane.endpoint.deleted_at)
        this.settler.settle(job, { status: 'cancelled', reason: 'endpoint_deleted', at: Date.now() });
      else {
        lane.add(job);
        touched.add(lane);
      }
    }
    const now = Date.now();
    for (const lane of touched) {
      lane.pump(now);
      if (lane.queue.length > 0) this.busy.add(lane);
    }
    if (this.waiting.bytes > BUDGET_BYTES) this.shed(now);
  }

  /** Moves all that waits to the backlog, and resolves once no request is in flight. */
  async empty(): Promise<void> {
    for (const lane of this.busy) lane.holdAll('handover');
    while (this.inFlight > 0) await sleep(5);
  }

  /** Why none of a lane's jobs may be sent. */
  switchedOff(lane: Lane): HoldReason | undefined {
    const { status, deleted_at } = lane.endpoint;
    if (status === 'disabled' || deleted_at || this.health.isDisabled(lane.endpoint)) return 'disabled';
    return status === 'paused' || this.settings.paused ? 'paused' : undefined;
  }

  stoppedBy(lane: Lane, { delivery }: Job): HoldReason | undefined {
    if (!this.ownership.partitions) return 'handover';
    return this.switchedOff(lane) ?? (this.settings.stores.get(delivery.event.store_id)?.paused ? 'paused' : undefined);
  }

  hold(job: Job, reason: HoldReason): void {
    if (isFromBacklog(job)) this.rows.putBack(job);
    else this.settler.settle(job, { status: 'held', reason, at: Date.now() });
  }

  async send(lane: Lane, jobs: Job[]): Promise<void> {
    const { endpoint } = lane;
    const deliveries = jobs.map(({ delivery }) => delivery);
    this.inFlight++;
    const trip = await this.courier.carry(endpoint, deliveries);
    if (jobs.length > 1 && trip.attempts[0]!.status_code === 413) {
      jobs.forEach((job, index) => this.settler.note(job, trip.startedAt, trip.attempts[index]!));
      lane.split(jobs, trip.endedAt);
      this.busy.add(lane);
    } else {
      jobs.forEach((job, index) =>
        this.settler.settle(job, outcomeOf(endpoint, job.delivery, trip, trip.attempts[index]!)),
      );
      if (trip.reachedOut && !deliveries[0]!.test && endpoint.enabled_at >= lane.endpoint.enabled_at)
        this.health.record(lane, deliveries[0]!.event.id, trip);
      if (trip.verdict !== 'delivered' && this.switchedOff(lane)) lane.review();
    }
    this.inFlight--;
    lane.finished(jobs, trip.endedAt);
  }

  private applySettings(changed: Endpoint[]): void {
    for (const endpoint of changed) {
      const lane = this.lanes.get(endpoint.id);
      if (!lane) continue;
      if (endpoint.enabled_at > lane.endpoint.enabled_at) this.health.reset(lane);
      lane.endpoint = endpoint;
    }
    for (const lane of this.busy) {
      lane.review();
      lane.pump(Date.now());
    }
  }

  private overflow(): void {
    const now = Date.now();
    for (const lane of this.busy) {
      lane.overflow(now);
      if (lane.queue.length === 0) this.busy.delete(lane);
    }
  }

  /** The lanes that would take longest to empty give their memory up. */
  private shed(now: number): void {
    const secondsOf = (lane: Lane) => lane.queue.length / (lane.recentlySent(now) + 1);
    for (const lane of [...this.busy].sort((a, b) => secondsOf(b) - secondsOf(a)))
      if (this.waiting.bytes > BUDGET_BYTES * 0.75) lane.holdAll('overflow');
  }
}
